"""Vega-Lite to SVG in a second process.

vl-convert holds the GIL and is slow to start, so it warms up there while the models fit here.
The process ends when its input closes, so it cannot outlive a build, however that ends.
"""

import contextlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Self

from fitbook.errors import FitbookError
from fitbook.publish.assets import measuring_fonts
from fitbook.supervisor import is_supervised

_WARM_UP = {"data": {"values": [{"x": 1}]}, "mark": "point", "encoding": {"x": {"field": "x"}}}


@dataclass(frozen=True)
class Picture:
    vega_lite: str
    svg: str
    width: float
    height: float


class Painter:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._line = ThreadPoolExecutor(1)
        self._drawn: dict[str, Future[Picture]] = {}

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

    def draw(self, vega_lite: str) -> Future[Picture]:
        if vega_lite not in self._drawn:
            self._drawn[vega_lite] = self._line.submit(_ask, self.start(), vega_lite)
        return self._drawn[vega_lite]


def finished(drawing: Picture | Future[Picture]) -> Picture:
    return drawing if isinstance(drawing, Picture) else drawing.result()


def _ask(process: subprocess.Popen[bytes], vega_lite: str) -> Picture:
    assert process.stdin and process.stdout
    try:
        process.stdin.write(vega_lite.encode() + b"\n")
        process.stdin.flush()
        answer = json.loads(process.stdout.readline())
    except (OSError, ValueError):
        raise FitbookError(
            "The process that draws the charts was stopped, perhaps for lack of memory. Try again."
        ) from None
    if "error" in answer:
        raise FitbookError(f"A chart could not be drawn: {answer['error']}")
    return Picture(vega_lite, **answer)


def _slimmed(svg: str) -> dict[str, Any]:
    """The drawing without what only Vega's own scripts use, and with shorter numbers."""

    def slim(tag: re.Match[str]) -> str:
        text = re.sub(
            r' (role|aria-[\w-]+|pointer-events|stroke-miterlimit)="[^"]*"| opacity="1"', "", tag[0]
        )
        text = re.sub(
            r' (class="(?![^"]*role-mark)|font-family=")[^"]*"| stroke-width="1"', "", text
        )
        return re.sub(r"(\.\d\d)\d+(?![\de])", r"\1", text)

    svg = re.sub(r'<path class="(?:back|fore)ground"(?:(?!fill=|stroke=)[^>])*/>', "", svg)
    svg = re.sub(r'<path [^>]* opacity="0"/>', "", svg)  # These only carry tooltips.
    font = re.search(r' font-family="[^"]*"', svg)  # There is only one, so the root can hold it.
    svg = re.sub(r"<[^>]+>", slim, svg).replace("<svg", f"<svg{font[0] if font else ''}", 1)
    width, height = (
        float(re.findall(rf' {side}="([\d.]+)"', svg[:500])[0]) for side in ("width", "height")
    )
    return {"svg": svg, "width": width, "height": height}


def _serve() -> None:
    import vl_convert

    vl_convert.register_font_directory(str(measuring_fonts()))
    vl_convert.vegalite_to_svg(_WARM_UP)
    for line in sys.stdin:
        try:
            answer = _slimmed(vl_convert.vegalite_to_svg(line, allowed_base_urls=[]))
        except ValueError as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError):  # The build has gone.
        _serve()
    os._exit(0)
