"""Quarto's HTML as one file that stands alone. Splicing is much quicker than Quarto's embedding."""

import base64
import mimetypes
import re

from fitbook.publish.assets import packed, page_assets, theme_text
from fitbook.publish.qmd import Document


def stand_alone(html: str, document: Document) -> bytes:
    specs: list[str] = []

    def embed(tag: re.Match[str]) -> str:
        path = tag[1]
        if picture := document.pictures.get(path):
            alt = re.search(r'\salt="([^"]*)"', tag[0])
            # Every drawing numbers its clip paths from 1, and they now share a page.
            svg = re.sub(r'(<clipPath id="|clip-path="url\(#)', rf"\1c{tag.start()}-", picture.svg)
            svg = svg.replace("<svg ", f'<svg role="img" aria-label="{alt[1] if alt else ""}" ', 1)
            link = ""
            if '"tooltip"' in picture.vega_lite:
                link = f' data-spec="{len(specs)}"'
                specs.append(picture.vega_lite)
            return f'<div class="chart" style="--width:{picture.width:g}px"{link}>{svg}</div>'
        if path not in document.sources:
            return tag[0]
        content = base64.b64encode(document.sources[path]).decode()
        kind = mimetypes.guess_type(path)[0] or "image/webp"
        return tag[0].replace(path, f"data:{kind};base64,{content}", 1)

    head, _, body = html.partition("</head>")
    head = re.sub(r'<script src="[^"]*"[^>]*></script>|<link href="[^"]*"[^>]*>', "", head)
    body = body.rpartition("</main>")[0]
    body = re.sub(r"(<figcaption[^>]*>\s*)(\w+&nbsp;\d+):", r"\1<b>\2.</b>", body)
    body = re.sub(r'<img\b(?:[^>"]|"[^"]*")*?\ssrc="([^"]+)"(?:[^>"]|"[^"]*")*>', embed, body)
    fonts, vega = page_assets()
    scripts = (
        f'<script id="vega" type="text/plain">{vega}</script>'
        f'<script id="charts" type="text/plain">{packed("[" + ",".join(specs) + "]")}</script>'
        f"<script>{theme_text('page.js')}</script>"
    )
    end = scripts if specs else ""
    return f"{head}<style>{fonts}</style></head>{body}</main>{end}</body></html>\n".encode()
