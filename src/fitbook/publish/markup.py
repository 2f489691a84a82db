"""Figures, tables and boxes in HTML and in Typst. Pandoc is slow with tables, and plain."""

from collections.abc import Iterable

from fitbook.document import Edge, Table, Text
from fitbook.publish import escape
from fitbook.words import when


def both(html: str, typst: str) -> str:
    return f"```{{=html}}\n{html}\n```\n\n```{{=typst}}\n{typst}\n```"


def array(items: Iterable[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"


def figure(panels: list[str], legends: list[str], alt: str) -> str:
    def row(images: list[str], kind: str, text: str) -> str:
        tags = "".join(f'<img class="chart" src="{path}" alt="{text}">' for path in images)
        return when(images, f'<div class="{kind}">{tags}</div>')

    drawn, keys = (array(map(escape.typst, paths)) for paths in (panels, legends))
    return both(
        row(legends, "legends", "Key") + row(panels, "panels", escape.html(alt)),
        f"#panels({drawn}, {keys}, {escape.typst(alt)})",
    )


def table(block: Table) -> str:
    def tag(name: str, column: int, content: str) -> str:
        return f"<{name}{'' if column in block.words else ' class=n'}>{content}</{name}>"

    spans = "".join(
        f'<th colspan="{n}" class="{when(t, "span")}">{escape.html(t)}</th>' for t, n in block.spans
    )
    head = "".join(
        tag("th", c, "<br>".join(map(escape.html, t.split("\n"))))
        for c, t in enumerate(block.header)
    )
    html_rows, typst_cells = [], []
    for r, row in enumerate(block.rows):
        bold = [(r, c) in block.strong for c in range(len(row))]
        cells = (
            f"<b>{escape.html(t)}</b>" if b else "<br>".join(map(escape.html, t.split("\n")))
            for t, b in zip(row, bold, strict=True)
        )
        html_rows.append(f"<tr>{''.join(tag('td', c, cell) for c, cell in enumerate(cells))}</tr>")
        typst_cells += [
            f"strong({escape.typst(t)})"
            if b
            else ' + "\\n" + '.join(map(escape.typst, t.split("\n")))
            for t, b in zip(row, bold, strict=True)
        ]
    html = f"<thead>{when(spans, f'<tr>{spans}</tr>')}<tr>{head}</tr></thead>"
    html += f"<tbody>{''.join(html_rows)}</tbody>"
    header = array(
        ' + "\\n" + '.join(map(escape.typst, title.split("\n"))) for title in block.header
    )
    return both(
        f'<div class="sheet" tabindex="0"><table>{html}</table></div>',
        f"#sheet({header}, {array(typst_cells)}, words: {array(map(str, block.words))}, "
        f"spans: {array(f'({escape.typst(title)}, {size})' for title, size in block.spans)})",
    )


def styled(block: Text) -> str:
    if block.style == "note":
        return both(
            f'<p class="note">{escape.html(block.text)}</p>', f"#aside({escape.typst(block.text)})"
        )
    return both(
        f'<div class="verdict"><p class="headline">{escape.html(block.headline)}</p>'
        f"<p>{escape.html(block.text)}</p></div>",
        f"#verdict({escape.typst(block.headline)}, {escape.typst(block.text)})",
    )


def edge(block: Edge, is_key: bool) -> str:
    if not block.opens:
        lines = block.lines * (block.kind == "exercise" and not is_key)
        return both("</div>", f"#room({lines})]")
    title = f"Exercise {block.number}" if block.kind == "exercise" else "Answer"
    return both(
        f'<div class="{block.kind}"><p class="label">{title}</p>', f'#{block.kind}("{title}")['
    )
