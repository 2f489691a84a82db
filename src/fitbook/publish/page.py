"""Quarto's HTML as one file that stands alone. Splicing is much quicker than Quarto's embedding."""

import base64
import mimetypes
import re

from fitbook.publish import escape
from fitbook.publish.assets import page_assets, theme_text
from fitbook.publish.document import Document
from fitbook.words import when


def stand_alone(html: str, document: Document) -> bytes:
    numbers = {path: number for number, path in enumerate(document.pictures)}

    def embed(tag: re.Match[str]) -> str:
        path = tag[1]
        if picture := document.pictures.get(path):
            alt = re.search(r'\salt="([^"]*)"', tag[0])
            # Every drawing numbers its clip paths from 1, and they now share a page.
            svg = re.sub(
                r'(<clipPath id="|clip-path="url\(#)', rf"\1c{numbers[path]}-", picture.svg
            )
            svg = svg.replace("<svg ", f'<svg role="img" aria-label="{alt[1] if alt else ""}" ', 1)
            spec = f'<script type="application/json">{escape.script(picture.vega_lite)}</script>'
            lively = '"tooltip"' in picture.vega_lite
            return f'<div class="chart" style="--width:{picture.width:g}px">{svg}{when(lively, spec)}</div>'
        if path not in document.sources:
            return tag[0]
        kind = mimetypes.guess_type(path)[0] or "image/webp"
        return tag[0].replace(
            path, f"data:{kind};base64,{base64.b64encode(document.sources[path]).decode()}", 1
        )

    fonts, vega = page_assets()
    scripts = f'<script id="vega" type="text/plain">{vega}</script><script>{theme_text("page.js")}</script>'
    head, _, body = html.partition("</head>")
    head = re.sub(r'<script src="[^"]*"[^>]*></script>|<link href="[^"]*"[^>]*>', "", head)
    body, _, _ = body.rpartition("</main>")
    body = re.sub(r'<img\b(?:[^>"]|"[^"]*")*?\ssrc="([^"]+)"(?:[^>"]|"[^"]*")*>', embed, body)
    end = when(document.pictures, scripts)
    return f"{head}<style>{fonts}</style></head>{body}</main>{end}</body></html>\n".encode()
