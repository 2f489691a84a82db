"""A report on loopback that rebuilds itself when its files are saved."""

import contextlib
import html
import json
import sys
import tempfile
import threading
import time
import traceback
import webbrowser
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from fitbook.build import build
from fitbook.errors import FitbookError, InputError
from fitbook.pipeline import Stages
from fitbook.project import Watch

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
WAITING = b"<!DOCTYPE html><title>fitbook</title><body><p>Building&hellip;</p></body>"
State = dict[Path, tuple[int, int] | None]


@dataclass
class Shown:
    """What the browser gets. The last good page stays, under any error."""

    page: tuple[str, bytes] = ("", WAITING)  # A version, and the HTML.
    error: str = ""
    watched: State = field(default_factory=dict)


class Server(ThreadingHTTPServer):
    # On Windows and macOS, reuse would let it bind to a port that another program listens on.
    allow_reuse_address = sys.platform == "linux"


def preview(
    spec: Path,
    load: Callable[[Watch], Stages],
    port: int,
    key: bool,
    browser: bool,
    say: Callable[[str], None],
) -> None:
    if not spec.is_file():
        raise InputError(f"{spec}: there is no such file.")
    shown = Shown()
    try:
        server = Server(("127.0.0.1", port), _handler(shown))
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used: {error.strerror}. Choose another --port."
        ) from None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/"
    print(address, flush=True)
    say("Watching for changes. Press Ctrl-C to stop.")
    if browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    with (
        server,
        tempfile.TemporaryDirectory(prefix="fitbook-") as out,
        contextlib.suppress(KeyboardInterrupt),
    ):
        while True:
            _rebuild(shown, load, Path(out), key)
            say(shown.error or "Ready.")
            while _state(*shown.watched) == shown.watched:
                time.sleep(0.15)
            time.sleep(0.1)  # Let the editor finish writing.


def _rebuild(shown: Shown, load: Callable[[Watch], Stages], out: Path, key: bool) -> None:
    def watch(path: Path) -> None:
        """A file's state is noted before it is read, so that a save during the build is seen."""
        shown.watched = _state(path) | shown.watched

    shown.watched = {}
    try:
        stages = load(watch)
        pages = [
            p for p in build(stages, out, ("html",), key=key, force=True) if p.suffix == ".html"
        ]
        shown.page, shown.error = (str(time.time_ns()), pages[-1].read_bytes()), ""
    except (FitbookError, OSError) as error:
        shown.error = str(error)
    except Exception:  # Our own bug should not end the author's sitting.
        shown.error = traceback.format_exc()


def _state(*paths: Path) -> State:
    found: State = dict.fromkeys(paths)
    for path in paths:
        with contextlib.suppress(OSError):
            status = path.stat()
            found[path] = status.st_mtime_ns, status.st_size
    return found


def _handler(shown: Shown) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            version, page = shown.page
            # Another name for this address is how a web page would try to read the report.
            if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
                self.send_error(403)
            elif self.path == "/state":
                self._send(
                    "application/json",
                    json.dumps({"version": version, "error": shown.error}).encode(),
                )
            elif self.path == "/":
                error = (
                    f'<pre id="fitbook-error" role="alert" hidden>{html.escape(shown.error)}</pre>'
                )
                script = f'{error}<script data-version="{version}">{SCRIPT}</script>'
                before, end, after = page.rpartition(b"</body>")
                self._send("text/html; charset=utf-8", before + script.encode() + end + after)
            else:
                self.send_error(404)

        def _send(self, kind: str, content: bytes) -> None:
            with contextlib.suppress(ConnectionError):
                self.send_response(200)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(content)))
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                self.wfile.write(content)

        def log_message(self, format: str, *args: Any) -> None:
            """Polling would fill the terminal."""

    return Handler
