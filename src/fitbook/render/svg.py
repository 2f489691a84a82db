"""Vega's SVG, made smaller and fit to share a page with others."""

from collections import Counter
from functools import lru_cache
from itertools import groupby
from xml.etree import ElementTree

SVG = "http://www.w3.org/2000/svg"
ElementTree.register_namespace("", SVG)
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")

_UNUSED = ("role", "aria-", "pointer-events", "stroke-miterlimit")
_DEFAULTS = {"opacity": "1", "stroke-width": "1"}
_INHERITED = ("fill", "stroke", "stroke-width", "stroke-opacity", "font-size", "text-anchor")


def tidied(svg: str, prefix: str) -> str:
    """Without what only Vega's own scripts use, and with ids that start with `prefix`."""
    root = ElementTree.fromstring(svg)
    for parent in list(root.iter(f"{{{SVG}}}g")):
        parent[:] = [child for child in parent if not _is_invisible(child)]
    fonts = [font for element in root.iter() if (font := element.get("font-family"))]
    defaults = _DEFAULTS | {"font-family": fonts[0]} if fonts else _DEFAULTS
    for element in root.iter():
        _slim(element, defaults)
    for group in root.iter(f"{{{SVG}}}g"):
        _share_styles(group)
    if fonts:
        root.set("font-family", fonts[0])
    _rename_ids(root, prefix)
    # Quarto would expand a shortcode in a label, were its brace not a reference.
    return ElementTree.tostring(root, encoding="unicode").replace("{", "&#123;")


def _is_invisible(element: ElementTree.Element) -> bool:
    """A group's unpainted frame, or a mark that only carries a tooltip."""
    if element.tag != f"{{{SVG}}}path":
        return False
    is_painted = "fill" in element.attrib or "stroke" in element.attrib
    return element.get("opacity") == "0" or not is_painted


def _slim(element: ElementTree.Element, defaults: dict[str, str]) -> None:
    for name, value in list(element.items()):
        if (
            name.startswith(_UNUSED)
            or defaults.get(name) == value
            or (name == "class" and "role-mark" not in value)
        ):
            del element.attrib[name]
        elif name == "d" or (name == "transform" and _only_moves(value)):
            element.set(name, _rounded(value))


def _only_moves(transform: str) -> bool:
    return transform.startswith("translate(") and transform.count("(") == 1


@lru_cache(maxsize=256)  # Points repeat a few shapes.
def _rounded(geometry: str) -> str:
    """To a tenth of a pixel. Vega always puts a comma or a letter between two numbers."""
    runs = groupby(geometry, "0123456789.".__contains__)
    return "".join(
        f"{round(float(''.join(run)), 1):g}" if is_number else "".join(run)
        for is_number, run in runs
    )


def _share_styles(group: ElementTree.Element) -> None:
    """Move the commonest value of a style from the marks that have it to their group."""
    for name in _INHERITED:
        values = Counter(mark.get(name) for mark in group)
        if len(group) > 1 and None not in values:
            commonest = values.most_common(1)[0][0]
            group.set(name, str(commonest))
            for mark in group:
                if mark.get(name) == commonest:
                    del mark.attrib[name]


def _rename_ids(root: ElementTree.Element, prefix: str) -> None:
    """Every drawing numbers its clip paths and gradients alike."""
    links: dict[str, str] = {}
    for element in root.iterfind(".//*[@id]"):
        new = f"{prefix}-{len(links)}"
        links[f"url(#{element.get('id')})"] = f"url(#{new})"
        element.set("id", new)
    for element in root.iter():
        element.attrib = {name: links.get(value, value) for name, value in element.items()}
