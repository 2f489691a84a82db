"""Rewrites the gallery, the README's picture and the sample PDF. `make docs` runs it."""

import io
import shutil
import subprocess
import tempfile
import tomllib
from pathlib import Path

import vl_convert
from PIL import Image

import fitbook
from fitbook.charts.packing import vega_lite
from fitbook.commands.layout import piped
from fitbook.render.assets import FONTS
from fitbook.spec.outline import default_views
from fitbook.spec.views import VIEWS

DOCS = Path(__file__).parent
SPECS = DOCS.parent / "specs"
INTRO = """\
# Views

Written by `make docs`. Put a view's lines under `[[view]]` in a spec, or in a lesson's view block.
[The reference](reference.md#views) has every setting."""

# The example that shows a view, if not plain Titanic, and the lines that follow `show`.
EXAMPLES = {
    "scores": ("titanic", 'metrics = ["accuracy", "kappa", "auc"]'),
    "tuning": ("penguins", 'models = ["knn", "tree"]'),
    "confusion": ("titanic", 'models = ["logistic", "tree"]'),
    "threshold": ("pumps", 'models = ["logistic"]'),
    "roc": ("titanic", 'models = ["logistic", "tree"]'),
    "precision_recall": ("pumps", ""),
    "calibration": ("pumps", ""),
    "gains": ("pumps", ""),
    "net_benefit": ("pumps", ""),
    "worth": ("pumps", ""),
    "boundary": ("titanic", 'models = ["logistic", "tree"]'),
    "probability": ("penguins", 'models = ["lda", "knn"]'),
    "importance": ("titanic", 'models = ["random_forest"]\nmeasures = "forest"'),
    "coefficients": ("speed", 'models = ["logistic"]'),
    "deviance": ("titanic", 'models = ["logistic"]\ndrop_one = true'),
    "disagreement": ("speed", "top = 3"),
    "effects": ("pumps", 'features = ["vibration"]'),
    "learning_curve": ("pumps", ""),
    "subgroups": ("titanic", 'by = "Pclass"\nmodels = ["logistic", "tree"]'),
    "periods": ("churn", ""),
    "drift": ("churn", ""),
    "scatter": ("roads-handout", 'sample = 16\nshade = "gap"'),
    "sigmoid": ("speed", ""),
    "prediction": ("speed", "given = { Grade = 12, Bumpiness = 6 }"),
    "training": ("roads-handout", 'models = ["small"]\nepochs = [1, 2, 5]'),
    "tree": ("titanic", 'models = ["tree"]'),
    "pruning": ("speed", 'models = ["tree"]'),
    "curve": ("titanic", 'models = ["logistic"]\naxes = ["Age"]\nby = "Sex"'),
    "distribution": ("penguins", ""),
    "parameters": ("penguins", 'models = ["lda"]'),
    "bootstrap": ("speed", 'models = ["logistic"]\nresamples = 200'),
    "code": ("speed", 'models = ["logistic"]'),
    "provenance": ("speed", ""),
}


def save_small(image, name):
    image.convert("RGB").quantize(128, dither=Image.Dither.NONE).save(
        DOCS / "images" / name, optimize=True
    )


def illustration(report, show, settings):
    """The view's first chart or, if it has none, its first table or its words."""
    blocks = report._blocks(show, settings)
    if figure := next((block for block in blocks if hasattr(block, "chart")), None):
        png = vl_convert.vegalite_to_png(vega_lite(figure.chart))
        save_small(Image.open(io.BytesIO(png)), f"{show}.png")
        return f"![The {show} view](images/{show}.png)"
    if table := next((block for block in blocks if hasattr(block, "header")), None):
        above = [title for title, size in table.spans for _ in range(size)] or [""] * len(
            table.header
        )
        header = [" ".join(f"{a} {b}".split()) for a, b in zip(above, table.header, strict=True)]
        return piped(
            [header, *([cell.replace("\n", "<br>") for cell in row] for row in table.rows)]
        )
    if hasattr(blocks[0], "source"):
        return f"```python\n{blocks[0].source}\n```"
    headline = f"**{blocks[0].headline}** " if blocks[0].headline else ""
    return f"> {headline}{blocks[0].text}"


def gallery(reports):
    usual = {view.show for view in default_views(fitbook.load(SPECS / "titanic.toml").spec)}
    parts = [INTRO]
    for show, record in VIEWS.items():
        example, lines = EXAMPLES.get(show, ("titanic", ""))
        shown = "by default" if show in usual | {"tuning", "threshold"} else "on request"
        if show in ("worth", "gains"):
            shown = "by default with a capacity" + (" or costs" if show == "worth" else "")
        if show in ("periods", "drift"):
            shown = "by default when the split is by time"
        parts += [
            f"## {show}",
            f"{record.__doc__} Shown {shown}. From `specs/{example}.toml`:",
            f'```toml\nshow = "{show}"\n{lines}'.strip() + "\n```",
            illustration(reports[example], show, tomllib.loads(lines)),
        ]
    (DOCS / "views.md").write_text("\n\n".join(parts) + "\n", "utf-8")


def page_image(pdf, number):
    command = ["pdftoppm", "-png", "-r", "90", "-f", str(number), "-l", str(number), pdf]
    page = Image.open(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
    return page.crop((45, 45, page.width - 45, 760))


def samples(reports):
    with tempfile.TemporaryDirectory() as out:
        shutil.copy(reports["titanic"].write(out, "pdf")[0], DOCS.parent / "reports" / "sample.pdf")
    left, right = (page_image(DOCS.parent / "reports" / "sample.pdf", number) for number in (1, 3))
    both = Image.new("RGB", (2 * left.width, left.height))
    both.paste(left)
    both.paste(right, (left.width, 0))
    save_small(both, "report.png")


if __name__ == "__main__":
    (DOCS / "images").mkdir(exist_ok=True)
    vl_convert.register_font_directory(str(FONTS))
    fitted = {
        name: fitbook.fit(SPECS / f"{name}.toml") for name in {n for n, _ in EXAMPLES.values()}
    }
    gallery(fitted)
    samples(fitted)
