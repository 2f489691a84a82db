"""Handouts, keys, the site and the preview."""

import base64
import io
import re
import signal
import subprocess
import urllib.error
import urllib.request
import zipfile
from pathlib import Path

import pytest
from helpers import COMMAND, ROOT, pdf_text, plants, run, word_part, word_text, write_spec
from PIL import Image

import fitbook
from fitbook.lesson.editions import edition_of

LESSON = r"""
It gets {{ models.logistic.test.accuracy | percent }} right [@fisher], as @fig-mine shows.[^open]
Braces stay in `{{ data.rows_used }}` and $x^{{2}}$, but $n = {{ data.rows_used }}$.

Open with `<!--`, or `[^hidden]`. <!-- SECRET comment -->

```{=html}
<!-- SECRET in raw HTML -->
```

--<!-- a
b -->-
filters: [missing.lua]
...

## Part one {#sec-one}

::: {#def-odds}
Odds are a ratio, as @sec-one says.
:::

1. First:

   ```{view}
   show = "sigmoid"
   only = "table"
   ```

2. Second.

````markdown
```{dot}
//| file: missing.dot
```
````

```{view}
show = "confusion"
label = "mine"
caption = "My own caption."
```

```{python}
open("ran", "w")  # {{< env HOME >}}
```

::: {.callout-note}
Mind the gap.
:::

![A square](open.png){width=30}

---
filters: [missing.lua]
---

::: {.exercise}
What is the precision?

::: {.answer}
SECRET text.[^hidden] See [this][link] and ![](SECRET.png)

::: {.callout-tip}
SECRET tip
:::

```{view}
show = "roc"
caption = "SECRET figure"
```
:::

And the recall?

::: answer
SECRET too.
:::
:::

[^open]: An open footnote.

[^hidden]: SECRET footnote,
on two lines.

    SECRET second paragraph.

[link]: https://example.org/SECRET
"""
TOP = (
    'lesson = "a.md"\nbibliography = "a.bib"\nlogo = "open.png"\ncourse = "Stats '
    '1"\npaper = "letter"'
)


def lesson_spec(folder, text=LESSON, top='lesson = "a.md"'):
    (folder / "a.md").write_text(text, "utf-8")
    (folder / "a.bib").write_text(
        "@article{fisher, author={Fisher, R. A.}, title={Taxonomic problems}, year=1936}"
    )
    Image.new("RGB", (9, 9), "red").save(folder / "open.png")
    Image.new("RGB", (7, 7), "blue").save(folder / "SECRET.png")
    return write_spec(folder, top=top)


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return [archive.read(name) for name in archive.namelist()]


def everything_in(folder):
    """Every file's name and bytes, with PDFs and the packed parts of pages opened up."""
    found = []
    for path in (each for each in folder.rglob("*") if each.is_file()):
        content = path.read_bytes()
        found += [path.name.encode(), content]
        found += [pdf_text(path).encode()] if path.suffix == ".pdf" else []
        found += unzipped(content) if path.suffix == ".docx" else []
        for packed in re.findall(rb'id="chart-specs"[^>]*>([\w+/=]+)<', content):
            found += unzipped(base64.b64decode(packed))
        found += map(base64.b64decode, re.findall(rb"data:image/png;base64,([\w+/=]+)", content))
    return b"\n".join(found)


def test_students_get_no_answer_even_where_a_full_report_was(tmp_path):
    full = write_spec(tmp_path, '[models.lda]\n[[view]]\nshow = "roc"', top='title = "SECRET"')
    run("build", full, "--to", "html,pdf", cwd=tmp_path)
    path = lesson_spec(tmp_path, top=TOP)
    said = run("build", path, "--to", "html,pdf,docx", "--key", cwd=tmp_path).stderr
    assert "PDF/UA" not in said
    run("site", path, cwd=tmp_path)
    student, key, site = (
        tmp_path / each for each in ("reports/study", "reports/study-key", "site")
    )
    for secret in (
        b"SECRET",
        (tmp_path / "SECRET.png").read_bytes(),
        b"True positive rate",
        b"results.json",
    ):
        assert secret in everything_in(key)
        assert secret not in everything_in(student)
        assert secret not in everything_in(site)
    assert not (student / "tables").exists()
    links = re.findall(r'href="(study/[^"]+)"', (site / "index.html").read_text("utf-8"))
    assert [(site / link).suffix for link in links if (site / link).exists()] == [".html", ".pdf"]
    assert (
        "may give answers away"
        in run("site", path, "--out", "reports", cwd=tmp_path, status=2).stderr
    )

    text, html = pdf_text(student / "study.pdf"), (student / "study.html").read_text("utf-8")
    accuracy = fitbook.fit(path).results["models"]["logistic"]["test"]["accuracy"]
    for words in (
        f"It gets {accuracy:.1%} right (Fisher 1936), as Figure 1 shows", "{{ data.rows_used }}",
        "Figure 1. My own caption.", 'open("ran", "w")', "env HOME", "Mind the gap", "Exercise 1",
        "And the recall?", "as Part one says", "missing.dot",
        "An open footnote", "Taxonomic Problems", "Stats 1",
    ):  # fmt: skip
        assert words in text
    assert "<mn>160</mn>" in html
    assert re.findall(r'src="(?!data:)', re.sub(r"(?s)<script.*?</script>", "", html)) == []
    assert "ANSWER KEY" in pdf_text(key / "study-key.pdf")
    assert "ANSWER KEY" not in text
    word = word_text(word_part(student / "study.docx")).replace("\xa0", " ")
    for words in ("as Figure 1 shows", "Figure 1. My own caption.", "Mind the gap", "Exercise 1"):
        assert words in word
    assert "SECRET text" in word_text(word_part(key / "study-key.docx"))


@pytest.mark.parametrize(
    "opening",
    [
        "::: {.anwser}",
        "::: {.Answer}",
        "::: {answer}",
        "::: {.solution}",
        ":: {.answer}",
        "::: .answer",
        "::: {.answer",
        "{.answer}",
        "::: {#answer}",
        ":::",
        "::: {}",
        "> ::: {.answer}",
        "- ::: {.answer}",
        "::: {.answer} It is",
        "So: ::: {.answer}",
        "[It]{.answer}",
        '<div class="answer">',
        "```{answer}",
        "```r\n::: {.answer}",
        ";;; answer",
        "`a\n::: .answer\nb`",
        "Answer",
        '::: {type="answer"}',
        "[It]{.mark .answer}",
        "::: aside\n### It {.answer}",
        "::: aside\n![It](open.png){.answer}",
        '::: aside\n[It]{.content-visible when-profile="key"}',
        "::: aside\n<!-- a\n<!-- b -->\nc\n-->",
        "::: aside\n```{r}\n#| include: false\n```",
        "::: callout-tip\n## Solution",
        '::: {.callout-tip title="Solution"}',
    ],
)
def test_a_mistyped_answer_block_is_an_error(tmp_path, opening):
    path = lesson_spec(tmp_path, f"::: {{.exercise}}\nWhy?\n\n{opening}\nSECRET\n:::\n:::\n")
    with pytest.raises(fitbook.InputError, match=r"a\.md:\d+: "):
        assert fitbook.load(path).lesson


@pytest.mark.parametrize(
    "opening",
    [
        "::: answer",
        "::: {class=answer}",
        "::::{.answer}",
        "    ::: {.answer}",
        "::: { .answer } :::",
    ],
)
def test_other_spellings_of_an_answer_block_hide_it(tmp_path, opening):
    path = lesson_spec(tmp_path, f"::: {{.exercise}}\nWhy?\n{opening}\nSECRET\n:::\n:::\n")
    lesson = fitbook.load(path).lesson
    assert "SECRET" in repr(edition_of(lesson, for_students=False))
    assert "SECRET" not in repr(edition_of(lesson, for_students=True))


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("::: {.exercise}\n::: {.answer}\nx\n:::", 3, "never closed"),
        ("::: {.answer}\nx\n:::", 3, "inside an exercise"),
        ("a\n{{ models.logistic.test.acuracy }}", 4, '"accuracy"?'),
        ("{{ data.rows_used | pecent }}", 3, '"percent"?'),
        ("{{ data.rows_used }", 3, "closing }}"),
        ("<!-- a\nb -->\n{{ models.logistic }}", 5, "not a single value"),
        ('```{view}\nshow = "boundary"\naxes = ["hight"]\n```', 5, '"height"?'),
        ('```{view}\nshow = "rock"\n```', 4, '"roc"?'),
        ("```{view}\nshow = roc\n```", 4, "needs quotes"),
        ("See @fig-none.", 3, "refers to nothing"),
        ("See @eq-none.", 3, "refers to nothing"),
        ("<!-- a ->", 3, "closing -->"),
        ("<!-- a\n::: {.answer}\np --> b", 3, "half of"),
        ("::: {.exercise}\n::: {.answer}\n:::\nx\n:::", 3, "goes on after"),
        (
            "::: exercise\na. x\n   ::: answer\n   :::\n   y\nb. z\n   ::: answer\n   :::\n:::",
            3,
            "a part",
        ),
        ("::: {.content-hidden}\nx\n:::", 3, "not a kind of block"),
        ("\\begin{align}x\\end{align}", 3, "Put $$"),
        ("![](none.png)", 3, "none.png"),
        ("![](https://example.org/a.png)", 3, "on the web"),
        ("{{< include a.md >}}", 3, "shortcode"),
        ("Fine $a$.\nBad $\\alpah$.", 4, "alpah"),
        ("{{ data.\nrows_used }}\n\n$\\frac{1}{2$", 6, "brace"),
        ("$$\nx = 1\n\ny = 2\n$$", 3, "blank line"),
        ("It is {data.rows_used}}.", 3, "two braces"),
        ("a[^b]\n\n[^b]: One.\n\n  Two.", 7, "four spaces"),
        ('::: {.content-visible when-format="htlm"}\nx\n:::', 3, '"html"?'),
        ("a\n\n```{.answer}\nx\n```", 5, "an answer with"),
        ("A note[^none].", 3, "no footnote"),
        ("As [@nobody] says.", 3, "bibliography"),
        ("::: {.exercise line=9}\nx\n:::", 3, '"lines"?'),
        ("::: {.exercise}\nx\n:::\n\n::: {.exercise points=few}\nx\n:::", 7, "a number"),
        ("![](open.png){widht=30}", 3, '"width"?'),
        ("![](open.png){#fig-a width 30}", 3, "mistyped attribute"),
        ("$$a$$ {#eq-a}\n\n$$b$$ {#eq-a}", 3, "More than one"),
        ('```{view}\nshow = "roc"\ncaption = "{{ data.rws }}"\n```', 5, "under data"),
        ("{{ check data.rows_used < 100 }}", 3, "it comes to 160 < 100"),
        ("{{ predictions.logistic.999.rooted }}", 3, "not among the rows"),
        ("See @sec-a.\n\n::: exercise\n::: answer\n# A {#sec-a}\n:::\n:::", 3, "student edition"),
    ],
)
def test_a_mistake_in_a_lesson_has_its_line(tmp_path, text, line, said):
    with pytest.raises(fitbook.InputError) as caught:
        fitbook.fit(lesson_spec(tmp_path, f"Intro.\n\n{text}\n")).write(tmp_path / "out")
    assert f"a.md:{line}: " in str(caught.value)
    assert said in str(caught.value)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["roads", "titanic", "flexibility"])
@pytest.mark.shipped
def test_a_shipped_handout_builds_without_its_answers(name, tmp_path):
    name += "-handout"
    spec = Path(run("new", "--example", name, "--out", tmp_path / "own").stdout.splitlines()[0])
    spec.write_text(spec.read_text("utf-8").replace("trees = 2000", "trees = 500"), "utf-8")
    done = run("build", spec, "--to=pdf", "--key", "--out", tmp_path)
    assert "PDF/UA" not in done.stderr
    lesson = (ROOT / "specs" / f"{name}.md").read_text("utf-8")
    answers = [
        max(re.findall(r"[a-z]+(?: [a-z]+)+", answer.partition(":::")[0]), key=len)
        for answer in lesson.split("::: {.answer}")[1:]
    ]
    key, student = (
        pdf_text(tmp_path / f"{name}-key" / f"{name}-key.pdf"),
        everything_in(tmp_path / name),
    )
    assert len(answers) >= 3
    assert [answer for answer in answers if answer not in key or answer.encode() in student] == []
    assert not re.search(r"\bnan\b|&#|\?@|\$|\{\{", key)


def test_the_preview_follows_edits_and_recovers_after_any_mend(tmp_path, browser):
    filler = "\n\nMore.\n" * 80
    spec = lesson_spec(tmp_path, f"First draft.{filler}")
    command = [*COMMAND, "preview", spec, "--no-browser"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        browser.new_page() as page,
    ):
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            page.goto(address)
            page.get_by_text("First draft.").wait_for()
            page.evaluate("scrollTo(0, 900)")
            (tmp_path / "a.md").write_text(f"Second draft.{filler}")
            page.get_by_text("Second draft.").wait_for()
            page.wait_for_function("scrollY === 900")
            (tmp_path / "a.md").write_text("{{ data.rows }}")
            page.get_by_text("a.md:1: ").wait_for()
            (tmp_path / "a.md").write_text("Mended: {{ data.rows_used }} rows.")
            page.get_by_text("Mended: 160 rows.").wait_for()
            assert page.locator("#fitbook-error").is_hidden()
            (tmp_path / "a.md").write_text("![Late](later/late.png)")
            page.get_by_text("There is no PNG").wait_for()
            (tmp_path / "later").mkdir()
            (tmp_path / "open.png").rename(tmp_path / "later" / "late.png")
            page.locator(".caption", has_text="Late").wait_for()

            (tmp_path / "plants.csv").unlink()
            page.get_by_text("there is no such file").wait_for()
            (tmp_path / "a.md").write_text("Mended: {{ studies.other.data.rows_used }} rows.")
            spec.write_text('studies.other = "other.toml"\n' + spec.read_text())
            other = write_spec(tmp_path, "[models.logistc]", name="other")
            page.get_by_text("not a kind of model").wait_for()
            other.write_text(other.read_text().replace("logistc", "logistic"))
            plants(90).to_csv(tmp_path / "plants.csv", index=False)
            page.get_by_text("Mended: 90 rows.").wait_for()
            with pytest.raises(urllib.error.HTTPError, match="403"):
                urllib.request.urlopen(
                    urllib.request.Request(address, headers={"Host": "other.test"})
                )
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0
