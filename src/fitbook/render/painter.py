"""Vega-Lite to SVG and PNG in a second process.

vl-convert holds the GIL and is slow to start, so it warms up there while the models fit here.
The process ends when its input closes, so it cannot outlive a build, however that ends.
"""

import base64
import contextlib
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Self

from fitbook import cache
from fitbook.errors import FitbookError
from fitbook.render.assets import measuring_fonts
from fitbook.render.svg import tidied
from fitbook.supervisor import is_supervised

_WARM_UP = {"data": {"values": [{"x": 1}]}, "mark": "point", "encoding": {"x": {"field": "x"}}}
PNG_SCALE = 3  # About 320 dots to the inch, at the width of a page.


@dataclass(frozen=True)
class Drawing:
    svg: bytes
    png: bytes  # Empty, unless the painter was asked for it.


class Painter:
    """Draws each chart once. Its process starts only if a chart is not in the cache."""

    def __init__(self, store: cache.Cache, with_png: bool) -> None:
        self._store, self._with_png = store, with_png
        self._process: subprocess.Popen[bytes] | None = None
        self._line = ThreadPoolExecutor(1)
        self._drawings: dict[str, Future[Drawing]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self._line.shutdown(wait=False, cancel_futures=True)
        if self._process:
            self._process.kill()
            self._line.shutdown()
            self._process.communicate()

    def start(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, start_new_session=not is_supervised()
            )
        return self._process

    def draw(self, vega_lite: str) -> Future[Drawing]:
        if vega_lite not in self._drawings:
            key = cache.digest("drawing", vega_lite, self._with_png)
            if drawing := self._store.get(key):
                self._drawings[vega_lite] = Future()
                self._drawings[vega_lite].set_result(drawing)
            else:
                self._drawings[vega_lite] = self._line.submit(
                    self._draw_and_keep, self.start(), vega_lite, key
                )
        return self._drawings[vega_lite]

    def _draw_and_keep(self, process: subprocess.Popen[bytes], vega_lite: str, key: str) -> Drawing:
        answer = _ask(process, {"vega_lite": vega_lite, "with_png": self._with_png})
        drawing = Drawing(answer["svg"].encode(), base64.b64decode(answer["png"]))
        self._store.put(key, drawing)
        return drawing


def _ask(process: subprocess.Popen[bytes], request: dict[str, Any]) -> dict[str, str]:
    assert process.stdin and process.stdout
    try:
        process.stdin.write(json.dumps(request).encode() + b"\n")
        process.stdin.flush()
        answer: dict[str, str] = json.loads(process.stdout.readline())
    except (OSError, ValueError):
        raise FitbookError(
            "The process that draws the charts was stopped, perhaps for lack of memory. Try again."
        ) from None
    if "error" in answer:
        raise FitbookError(f"A chart could not be drawn: {answer['error']}")
    return answer


def _answer(vega_lite: str, with_png: bool) -> dict[str, str]:
    import vl_convert

    try:
        svg = vl_convert.vegalite_to_svg(vega_lite, allowed_base_urls=[])
        svg = tidied(svg, prefix=f"d{hashlib.sha256(vega_lite.encode()).hexdigest()[:8]}")
        png = vl_convert.svg_to_png(svg, scale=PNG_SCALE) if with_png else b""
    except ValueError as error:
        return {"error": str(error)}
    return {"svg": svg, "png": base64.b64encode(png).decode()}


def _serve() -> None:
    import vl_convert

    vl_convert.register_font_directory(str(measuring_fonts()))
    vl_convert.vegalite_to_svg(_WARM_UP)
    for line in sys.stdin:
        print(json.dumps(_answer(**json.loads(line))), flush=True)


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError):  # The build has gone.
        _serve()
    os._exit(0)
