"""The font and the scripts that a page carries. They are prepared once for each version."""

import base64
import io
import zipfile
from collections.abc import Iterable
from importlib import metadata, util
from pathlib import Path
from typing import Any

from fitbook import cache

THEME = Path(__file__).parent / "_extensions" / "fitbook" / "html"
_FONT_PACKAGE = util.find_spec("font_source_sans_pro")
assert _FONT_PACKAGE and _FONT_PACKAGE.origin
FONTS = Path(_FONT_PACKAGE.origin).parent / "files"
FACES = {"Regular": "font-weight:400", "Semibold": "font-weight:600 700", "It": "font-style:italic"}
# Latin, common Greek and punctuation. A browser finds any other letter in its own fonts.
LETTERS = [
    *range(0x20, 0x180),
    *range(0x391, 0x3CA),
    *range(0x2010, 0x2080),
    0x2212,
    0x2264,
    0x2265,
]


def theme_text(name: str) -> str:
    return (THEME / name).read_text("utf-8")


def page_assets() -> tuple[str, str]:
    """CSS that embeds the font, and Vega, packed."""
    key = f"page-{metadata.version('vl-convert-python')}-{cache.file_digest(Path(__file__))[:12]}"
    store = cache.Cache(cache.home() / "assets")
    return store.fetch(key, lambda: ("".join(map(_font_face, FACES)), _vega()))


def html_files() -> dict[str, bytes]:
    """What the extension's html folder needs besides its own files."""
    fonts, vega = page_assets()
    return {"fonts.css": fonts.encode(), "vega.txt": vega.encode()}


def measuring_fonts() -> Path:
    """A folder with the font less its layout tables, which vl-convert parses for every label."""
    folder = cache.home() / "assets" / "fonts"
    try:
        for path in (folder / f"{face}.ttf" for face in ("Regular", "Semibold")):
            if not path.exists():
                folder.mkdir(parents=True, exist_ok=True)
                cache.write_whole(path, _subset(path.stem, range(0x2700), layout_features=[]))
    except OSError:  # The whole font is only slower.
        return FONTS
    return folder


def _vega() -> str:
    """Zipped and in base 64, as html.lua packs the charts. That holds nothing that HTML reads."""
    import vl_convert

    bundle, file = vl_convert.javascript_bundle(), io.BytesIO()  # type: ignore[call-arg]
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("vega.js"), bundle, zipfile.ZIP_DEFLATED)
    return base64.b64encode(file.getvalue()).decode()


def _font_face(face: str) -> str:
    font = _subset(face, LETTERS, flavor="woff", layout_features=["kern"])
    source = f"url(data:font/woff;base64,{base64.b64encode(font).decode()})"
    return f'@font-face{{font-family:"Source Sans Pro";{FACES[face]};src:{source}}}'


def _subset(face: str, letters: Iterable[int], **settings: Any) -> bytes:
    from fontTools import subset

    options = subset.Options(hinting=False, name_IDs=["*"], **settings)
    options.drop_tables += ["SVG ", "DSIG"]
    font, file = subset.load_font(FONTS / f"SourceSansPro-{face}.ttf", options), io.BytesIO()
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=letters)
    subsetter.subset(font)
    subset.save_font(font, file, options)
    return file.getvalue()
