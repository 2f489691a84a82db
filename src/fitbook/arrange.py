"""Where a view's blocks go on the page, and under what heading."""

import re
from collections.abc import Sequence
from dataclasses import replace

from fitbook.document import Block, Bullets, Code, Exhibit, Figure, Heading, Table, Text
from fitbook.spec.schema import Spec
from fitbook.spec.views import PARTS, View

Shown = tuple[View, list[Block]]


def in_place(view: View, blocks: list[Block]) -> list[Block]:
    """For a lesson or a notebook, where each caption must say all that there is to say."""
    return [_captioned(block, finding=True, method=True) for block in _dressed(view, blocks)]


def listed_report(spec: Spec, views: Sequence[Shown]) -> list[Block]:
    """The views that a spec lists, in its order."""
    page: list[Block] = []
    for number, (view, blocks) in enumerate(views):
        page += _section(spec, view, _dressed(view, blocks), is_first=number == 0, method=True)
        if spec.explain and number == 0:
            page += _models_explained(spec)
    return page


def default_report(spec: Spec, views: Sequence[Shown]) -> list[Block]:
    """The verdict, then a part for each of a reader's questions, then an appendix."""
    parts: dict[str, list[Block]] = {part: [] for part in PARTS}
    methods: dict[str, list[str]] = {}  # Views that were made in the same way share an entry.
    closings: list[Text] = []
    for number, (view, blocks) in enumerate(views):
        blocks = _dressed(view, blocks)
        for text in [each for each in blocks if isinstance(each, Text) and each.part]:
            closings.append(text)
            blocks.remove(text)
        details: list[Block] = [b for b in blocks if isinstance(b, Exhibit) and b.is_detail]
        main = [each for each in blocks if not (isinstance(each, Exhibit) and each.is_detail)]
        if view.part == "appendix" or not _shows_something(main):
            main, details = [], blocks
        if _shows_something(main):
            parts[view.part] += _section(spec, view, main, is_first=number == 0, method=False)
            if said := [each.method for each in main if isinstance(each, Exhibit) and each.method]:
                methods.setdefault(" ".join(dict.fromkeys(said)), []).append(view.heading)
        if _shows_something(details):
            explained = _reading(spec, view) if not _shows_something(main) else []
            whole = [_captioned(each, finding=True, method=True) for each in details]
            parts["appendix"] += [Heading(view.heading), *explained, *whole]
    if spec.explain:
        parts["choice"] += _models_explained(spec)
    if methods:
        parts["appendix"] = [
            Heading("How the figures were made"),
            Bullets([f"{'; '.join(headings)}. {said}" for said, headings in methods.items()]),
            *parts["appendix"],
        ]
    page = parts.pop("verdict")
    for part, blocks in parts.items():
        blocks += [text for text in closings if text.part == part]
        if blocks:
            page += [Heading(PARTS[part], 1, opens_appendix=part == "appendix"), *blocks]
    return page


def _section(
    spec: Spec, view: View, blocks: list[Block], *, is_first: bool, method: bool
) -> list[Block]:
    """The heading is the author's, or else the first finding, or else the view's name."""
    # A later figure's finding would stand over a figure that does not show it.
    leaders = (b for b in blocks if isinstance(b, Exhibit) and (b.finding or _is_main_figure(b)))
    first = next(leaders, None)
    first = first if first and first.finding else None
    heading, promoted = view.title, None
    if heading is None and not (is_first and view.show == "summary"):
        heading, promoted = (
            (first.finding.removesuffix("."), first) if first else (view.heading, None)
        )
    section: list[Block] = [Heading(heading)] if heading else []
    section += _reading(spec, view)
    return section + [
        _captioned(each, finding=each is not promoted, method=method) for each in blocks
    ]


def _is_main_figure(block: Block) -> bool:
    return isinstance(block, Figure) and not block.is_detail


def _reading(spec: Spec, view: View) -> list[Block]:
    return [Text(view.explanation)] if spec.explain and view.explanation else []


def _models_explained(spec: Spec) -> list[Block]:
    kinds = dict.fromkeys(f"{model.title}. {model.explanation}" for model in spec.models.values())
    return [Heading("The models"), Bullets(list(kinds))]


def _shows_something(blocks: list[Block]) -> bool:
    return any(not (isinstance(each, Text) and each.style == "note") for each in blocks)


def _dressed(view: View, blocks: list[Block]) -> list[Block]:
    """With the author's choice of figures or tables, caption, alt text and label."""
    if view.only:
        unwanted = Table if view.only == "figure" else Figure
        blocks = [each for each in blocks if not isinstance(each, unwanted)]
    if view.study:
        blocks = [replace(b, is_runnable=False) if isinstance(b, Code) else b for b in blocks]
    blocks = [
        replace(each, alt=f"{each.alt} {each.finding}".strip())
        if isinstance(each, Figure)
        else each
        for each in blocks
    ]
    for index, block in enumerate(blocks):
        if isinstance(block, Figure | Table):
            block = replace(block, label=view.label and re.sub("^(fig|tbl)-", "", view.label))
            if view.caption:
                block = replace(block, caption=view.caption, finding="", method="")
            blocks[index] = block
            break
    for index, block in enumerate(blocks):
        if isinstance(block, Figure) and view.alt:
            blocks[index] = replace(block, alt=view.alt)
            break
    return blocks


def _captioned(block: Block, *, finding: bool, method: bool) -> Block:
    if not isinstance(block, Figure | Table):
        return block
    parts = [block.finding if finding else "", block.caption, block.method if method else ""]
    return replace(block, caption=" ".join(filter(None, parts)))
