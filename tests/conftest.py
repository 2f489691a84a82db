import gc
import os
import shutil
import signal

import pytest
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

from fitbook.render.finding import find_quarto

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(500_000)  # By default, searching for garbage takes a tenth of the time.
# A shell starts a background job with Ctrl-C ignored, which commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Use the user's Quarto, but never the user's cached work."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUARTO_PATH", str(find_quarto(print).program))
        patch.setenv("FITBOOK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """pytest has a worker on every core, so further threads would only wait for each other."""
    with threadpool_limits(1), pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        patch.setenv("LOKY_MAX_CPU_COUNT", "1")  # A test that is about cores sets `jobs`.
        yield


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, filter(None, names))), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium for the browser tests")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A page with no network. It fails the test if it logs an error or asks for anything."""
    context, faults = browser.new_context(offline=True), []
    page = context.new_page()
    page.on("console", lambda said: faults.extend([said.text] * (said.type == "error")))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda r: faults.extend([r.url] * (not r.is_navigation_request())))
    yield page
    context.close()
    assert faults == []
