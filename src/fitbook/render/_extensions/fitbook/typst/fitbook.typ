// The look of the PDF. typst.lua calls these functions.

#let ink = rgb("#22262b")
#let grey = rgb("#555c65")
#let key-red = rgb("#a3261b")
#let hairline = 0.4pt + rgb("#d5d9de")
#let page-width = 17.4cm // Of figures and tables.
#let prose-width = 14.4cm
#let tallest-chart = 21.5cm // Leaves room on its page for a heading and a caption.
#let chart-scale = page-width / (740 * 0.75pt) // Typst reads a pixel of SVG as 0.75 pt.
#let accent-state = state("accent", rgb("#1f4e79"))
#let with-accent(make) = context make(accent-state.final())

// Quarto 1.7 and 1.8 have an older Typst, which cannot tag a PDF.
#let has-tags = sys.version >= version(0, 14)
#let artifact(body) = if has-tags { pdf.artifact(body) } else { body }

#let prose(sticky: false, body) = block(width: 100%, sticky: sticky, inset: (right: page-width - prose-width), body)
#let aside(body) = block(above: 1.1em, text(size: 9pt, fill: grey, body))
#let below(body) = linebreak() + text(size: 0.9em, weight: 400, fill: grey, body)
#let kicker(body, fill: grey) = text(size: 8.5pt, weight: 600, tracking: 0.08em, fill: fill, upper(body))

#let swatch(colour, body) = {
  box(width: 1.15em, artifact(circle(radius: 0.34em, fill: colour)))
  body
}

// A line from low to high, over zero and its band. The dot is hollow unless the gap is clear.
#let interval(colour, zero, margin, low, middle, high, is-clear) = {
  let at(start, shape) = place(horizon + left, dx: start, shape)
  box(width: 9em, height: 0.66em, artifact({
    at(zero - margin, rect(width: 2 * margin, height: 1.62em, fill: luma(234)))
    at(zero, rect(width: 0.4pt, height: 1.62em, fill: grey))
    at(low, rect(width: high - low, height: 1.2pt, fill: colour))
    at(middle - 0.28em, circle(radius: 0.28em, stroke: 1.1pt + colour, fill: if is-clear { colour } else { white }))
  }))
  h(0.8em) + h(1fr) + box()
}

#let formula(alt, body) = {
  set math.equation(alt: alt) if has-tags
  body
}

#let chart(path, alt) = layout(room => {
  let natural = measure(image(path))
  let scale = calc.min(chart-scale, room.width / natural.width, tallest-chart / natural.height)
  image(path, width: natural.width * scale, alt: alt)
})

// Boxes

#let label-line(title, fill) = block(sticky: true, below: 0.8em, text(weight: 600, fill: fill, title))
#let in-verdict = state("in-verdict", false)

#let tones = (note: rgb("#1f4e79"), tip: rgb("#1c6b45"), important: key-red, warning: rgb("#8a5300"), caution: rgb("#7a3e9d"))

#let callout(kind, title, body) = context if in-verdict.get() {
  let is-long = measure(title).width > 11cm
  block(below: 11pt, par(leading: 0.45em, text(size: if is-long { 13pt } else { 17pt }, weight: 600, title)))
  text(size: 10pt, body)
} else {
  block(
    width: 100%, spacing: 1.2em, inset: (x: 12pt, y: 9pt), fill: tones.at(kind).lighten(93%), stroke: (left: 2pt + tones.at(kind)),
    text(size: 0.93em, label-line(title, tones.at(kind)) + body),
  )
}

#let highlights(source, ..items) = {
  block(width: 100%, below: 9pt, inset: (bottom: 6pt), stroke: (bottom: 0.4pt + luma(190)), text(size: 8.5pt, fill: grey, source))
  set par(leading: 0.45em)
  grid(
    columns: (auto, 1fr), column-gutter: 9pt, row-gutter: 11pt, align: (right + horizon, left + horizon),
    ..items.pos().map(((value, what)) => (text(size: 20pt, weight: 600, value), text(size: 9pt, fill: grey, what))).flatten(),
  )
}

#let verdict(..sides) = with-accent(accent => block(
  width: 100%, spacing: 1.3em, inset: 14pt, fill: accent.lighten(95%), stroke: (top: 2.5pt + accent), breakable: false,
  {
    in-verdict.update(true)
    grid(columns: (1.15fr, 1fr).slice(0, sides.pos().len()), gutter: 20pt, ..sides.pos())
    in-verdict.update(false)
  },
))

// Each line is a block, so that they flow over a page.
#let writing-lines(count) = for _ in range(count) {
  block(spacing: 0pt, width: 100%, height: 8mm, breakable: false, stroke: (bottom: 0.4pt + luma(190)))
}

#let exercise(title, body) = block(spacing: 1.5em, with-accent(accent => layout(room => block(
  width: 100%, inset: (left: 11pt, y: 2pt), stroke: (left: 2pt + accent),
  breakable: measure(body, width: room.width).height > 8cm,
  label-line(title, accent) + body,
))))

// A figure or a table that Quarto does not number.
#let exhibit(is-table, body) = block(breakable: is-table, above: 12pt, below: 16pt, width: 100%, {
  set align(if is-table { left } else { center })
  body
})

#let caption(is-above, body) = block(sticky: is-above, spacing: 6pt, width: 100%, {
  set par(leading: 0.5em)
  align(left, text(size: 8.5pt, fill: grey, body))
})

#let answer(title, body) = block(width: 100%, fill: key-red.lighten(94%), inset: 9pt, label-line(title, key-red) + body)

// Parts and contents

#let part-number = counter("part")

#let appendix(body) = {
  set text(size: 9.5pt)
  body
}

#let part(title, is-appendix: false) = {
  show heading: it => block(
    width: 100%, above: 20pt, below: 0pt, sticky: true, inset: (top: 10pt, bottom: -7pt), stroke: (top: hairline),
    with-accent(accent => kicker(fill: accent, it.body)),
  )
  if is-appendix {
    pagebreak(weak: true)
    [#heading(title)<appendix>]
  } else {
    part-number.step()
    context heading[#part-number.display() · #title]
  }
}

// In two columns. It stops at the appendix's own heading.
#let contents-list() = context {
  let listed = heading.where(outlined: true)
  if query(<appendix>).len() > 0 { listed = listed.before(<appendix>) }
  let headings = query(listed)
  let starts = headings.enumerate().filter(((_, each)) => each.level == 1).map(array.first)
  let middle = (if starts.len() > 1 { starts } else { range(headings.len()) })
    .sorted(key: index => calc.abs(2 * index - headings.len())).first()
  let turn = headings.at(middle).location()
  set text(size: 8.5pt)
  set par(leading: 0.45em)
  show outline.entry: it => block(above: if it.level == 1 { 7pt } else { 4.5pt }, link(it.element.location(), {
    set text(fill: ink)
    if it.level == 1 { strong(it.body()) } else { it.body() }
    if it.level > 1 or it.element.has("label") { h(6pt) + h(1fr) + text(fill: grey, it.page()) }
  }))
  block(width: 100%, inset: (top: 10pt), stroke: (top: hairline), {
    block(below: 9pt, kicker[Contents])
    grid(
      columns: (1fr, 1fr), gutter: 20pt, align: top,
      outline(title: none, target: listed.before(turn, inclusive: false)),
      outline(title: none, target: listed.after(turn)),
    )
  })
}

// At the foot of the first page, unless what comes before it fills that.
#let contents() = {
  block(spacing: 0pt, height: 0pt)[#metadata(none)<contents>]
  context {
    let reached = locate(<contents>).position()
    if reached.page == 1 and reached.y < page.height - 9.5cm {
      place(bottom, float: true, clearance: 14pt, contents-list())
    } else {
      block(breakable: false, above: 20pt, contents-list())
    }
  }
}

// Figures and tables

#let captioned(it) = {
  if type(it.numbering) == function { return it } // Quarto letters the parts of a figure itself.
  set align(left)
  let caption = if it.caption != none {
    set text(size: 8.5pt, fill: grey)
    set par(leading: 0.5em)
    show figure.caption: caption => context {
      text(weight: 600, fill: ink)[#caption.supplement #caption.counter.display(caption.numbering).]
      [ ]
      caption.body
    }
    it.caption
  }
  if it.kind in (table, "quarto-float-tbl") {
    // Asks for room for the first few rows, so that a long table does not start at a page's very foot.
    block(sticky: true, breakable: false, above: 12pt, below: 0pt, height: 3cm)
    v(-3cm)
    block(sticky: true, breakable: false, above: 0pt, below: 4pt, width: 100%, caption)
    block(above: 0pt, below: 16pt, width: 100%, it.body)
  } else {
    block(breakable: false, above: 12pt, below: 16pt, width: 100%, {
      align(center, it.body)
      block(above: 6pt, width: 100%, caption)
    })
  }
}

#let report(
  title: [], subtitle: none, course: none, byline: none, stamp: none, logo: none,
  accent: rgb("#1f4e79"), paper: "a4", body,
) = {
  set document(title: title)
  set text(font: "Source Sans Pro", size: 10.5pt, fill: ink, lang: "en")
  set page(
    paper: paper,
    margin: (x: ((if paper == "a4" { 21cm } else { 8.5in }) - page-width) / 2, top: 1.7cm, bottom: 1.9cm),
    header: if stamp != none { align(right, kicker(fill: key-red, stamp)) },
    footer: context text(size: 8pt, fill: grey, grid(
      columns: (1fr, auto), gutter: 1em,
      (course, title).filter(each => each != none).join(" · "), counter(page).display("1 of 1", both: true),
    )),
  )
  set strong(delta: 200)
  set par(leading: 0.62em, spacing: 1.15em)
  set list(spacing: 0.75em)
  set enum(spacing: 0.75em)
  set table(stroke: (x, y) => (bottom: if y == 0 { 0.6pt + ink } else { hairline }), inset: (x: 6pt, y: 4pt))
  set math.equation(alt: "A numbered formula") if has-tags // Quarto wraps each in another.
  show link: set text(fill: accent)
  show raw.where(block: true): set block(fill: luma(245))
  // A very long word may break anywhere, rather than run out of its cell.
  show regex("\\S{32,}"): word => word.text.clusters().map(box).join()

  show heading: set text(weight: 600, size: 11pt)
  show heading: set block(above: 18pt, below: 9pt)
  show heading: set par(leading: 0.45em)
  show heading.where(level: 1): set text(size: 16pt)
  show heading.where(level: 2): set text(size: 13.5pt)

  show figure: set block(breakable: true)
  let kinds = (image, table, "quarto-float-fig", "quarto-float-tbl")
  show selector.or(..kinds.map(kind => figure.where(kind: kind))): captioned

  accent-state.update(accent)
  block(below: 16pt, grid(
    columns: (1fr, auto), gutter: if logo == none { 0pt } else { 1em },
    {
      show heading: it => block(spacing: 10pt, text(size: 24pt, it.body))
      if course != none { block(kicker(course, fill: accent)) }
      heading(outlined: false, title)
      if subtitle != none { block(spacing: 9pt, text(size: 12pt, fill: grey, subtitle)) }
      if byline != none { block(spacing: 9pt, text(size: 9.5pt, fill: grey, byline)) }
    },
    if logo != none { box(height: 1.5cm, logo) },
  ))
  body
}
