#let ink = rgb("#22262b")
#let grey = rgb("#555c65")
#let key-red = rgb("#a3261b")
#let text-width = 13.4cm // About 75 characters. Figures and tables may reach past it,
#let wide = 17.6cm // as far as this.
#let pixel = 0.665pt

// Centres something that may be wider than the text.
#let boxed = state("boxed", false)
#let narrowest() = text-width - if boxed.get() { 36pt } else { 0pt }
#let widest() = if boxed.get() { narrowest() } else { wide }
#let reach(width, body) = align(center, block(width: narrowest(), pad(x: (narrowest() - width) / 2, body)))

// A figure may break between its rows of panels, rather than leave half a page empty.
#let panels(paths, keys, alt) = context {
  let drawing(path, alt) = {
    let width = read("../" + path).match(regex(" width=\"([\\d.]+)\"")).captures.first()
    (image("../" + path, width: 100%, alt: alt), float(width))
  }
  let (images, legends) = (paths.map(path => drawing(path, alt)), keys.map(path => drawing(path, "Key")))
  let cell = calc.max(..images.map(each => each.at(1))) * pixel
  // Shrinking a little is better than leaving one panel alone on a row.
  let across = calc.clamp(calc.floor(widest() * 1.12 / cell), 1, images.len())
  let rows = calc.ceil(images.len() / across)
  across = calc.ceil(images.len() / rows)
  let factor = calc.min(1, widest() / (across * cell))
  let sized((drawing, width)) = box(width: width * pixel * factor, baseline: 100%, drawing)
  if legends.len() > 0 {
    block(sticky: true, spacing: 3pt, width: 100%, reach(widest(), align(center, legends.map(sized).join(h(10pt)))))
  }
  for (number, line) in images.chunks(across).enumerate(start: 1) {
    block(sticky: number == rows, breakable: false, spacing: 3pt, width: 100%, reach(
      across * cell * factor,
      grid(columns: (cell * factor,) * across, align: right + top, ..line.map(sized)),
    ))
  }
}

#let sheet(header, cells, words: (), spans: ()) = context {
  let count = header.len()
  let most = widest()
  let rows = calc.quo(cells.len(), count)
  let after-numbers(x) = x > 0 and x in words and x - 1 not in words
  let drawn(columns, points) = {
    set text(size: points, number-width: "tabular")
    set par(leading: 0.45em)
    let above = spans.map(((title, run)) => table.cell(colspan: run, align: center, inset: (bottom: 0pt), if title != "" {
      block(width: 100%, stroke: (bottom: 0.4pt + grey), inset: (bottom: 3pt), strong(title))
    }))
    table(
      columns: columns,
      stroke: none,
      inset: (x, y) => (left: if after-numbers(x) { 1.4em } else { 0.5em }, right: 0.5em, y: 0.36em),
      align: (x, y) => (if x in words { left } else { right }) + (if y <= int(spans.len() > 0) { bottom } else { top }),
      table.header(table.hline(stroke: 0.8pt + ink), ..above, ..header.map(strong), table.hline(stroke: 0.4pt + ink)),
      ..cells,
      table.hline(stroke: 0.8pt + ink),
    )
  }
  let natural = range(count).map(x => {
    let column = range(rows).map(y => cells.at(y * count + x))
    calc.max(..(strong(header.at(x)), ..column).map(cell => measure(text(size: 9pt, number-width: "tabular", cell)).width)) + if after-numbers(x) { 17.6pt } else { 9.5pt }
  })
  // A column of sentences wraps before the table widens.
  let longest = calc.max(0pt, ..words.map(x => natural.at(x)))
  let allowed = calc.max(170pt, narrowest() - natural.sum() + longest)
  natural = natural.enumerate().map(((x, w)) => if x in words { calc.min(w, allowed) } else { w })
  let total = natural.sum()
  let points = 9pt * calc.clamp(most / total, 0.82, 1)
  let widths = natural.map(width => width * (points / 9pt))
  let width = calc.min(calc.max(widths.sum(), calc.min(narrowest(), widths.sum() + 45pt * count)), most)
  if widths.sum() > width + 0.1pt {
    // The widest columns of words give way, and wrap.
    let cap = calc.max(..widths)
    let capped(cap) = widths.enumerate().map(((x, w)) => if x in words { calc.min(w, cap) } else { w })
    while capped(cap).sum() > width and cap > 30pt { cap -= 2pt }
    widths = capped(cap)
  }
  let spare = (width - widths.sum()) / count
  block(breakable: rows > 14, reach(width, drawn(widths.map(w => w + spare), points)))
}

#let aside(body) = block(above: 0.9em, text(size: 9pt, fill: grey, body))

#let barred(body, fill: none, bar: accent, breakable: false) = block(
  width: 100%, above: 1.3em, below: 1.3em, fill: fill, stroke: (left: 2pt + bar),
  inset: (x: 10pt, y: if fill == none { 2pt } else { 9pt }), breakable: breakable,
  boxed.update(true) + body + boxed.update(false),
)
#let label-line(title, fill: accent, size: 1em) = block(sticky: true, below: 0.8em, text(weight: 600, fill: fill, size: size, title))
#let verdict(headline, body) = barred(fill: accent.lighten(93%), label-line(headline, size: 12.5pt) + par(body))
#let callout(body: [], title: "", icon_color: accent, ..rest) = barred(
  fill: icon_color.lighten(93%), bar: icon_color, label-line(title, fill: ink) + body,
)
#let exercise(title, body) = layout(size => barred(
  breakable: measure(body, width: size.width).height > 7cm, label-line(title) + body,
))
#let answer(title, body) = block(width: 100%, fill: key-red.lighten(94%), inset: 8pt, label-line(title, fill: key-red) + body)
#let room(lines) = if lines > 0 {
  block(above: 0pt, breakable: false, stack(..range(lines).map(_ => block(width: 100%, height: 8mm, stroke: (bottom: 0.4pt + luma(190))))))
}

#let report(title: "", subtitle: "", course: "", byline: "", stamp: "", paper: "a4", logo: none, body) = {
  set document(title: title)
  let side = ((if paper == "a4" { 21cm } else { 8.5in }) - text-width) / 2
  set page(
    paper: paper,
    margin: (x: side, top: 2cm, bottom: 2.1cm),
    header: if stamp != "" { align(right, text(size: 9pt, weight: 600, fill: key-red, upper(stamp))) },
    footer: context text(size: 8.5pt, fill: grey, grid(
      columns: (1fr, auto), gutter: 1em,
      (course, title).filter(part => part != "").join(" · "), counter(page).display("1 of 1", both: true),
    )),
  )
  set text(font: "Source Sans Pro", size: 11pt, fill: ink, lang: "en")
  set strong(delta: 200)
  set par(leading: 0.62em, spacing: 1.15em)
  set list(spacing: 0.7em)
  set enum(spacing: 0.7em)
  set table(stroke: (x, y) => if y == 0 { (bottom: 0.4pt + ink) }, inset: (x: 6pt, y: 4pt))
  show link: set text(fill: accent)
  show raw.where(block: true): set block(fill: luma(245))
  // A very long word may break anywhere, rather than run out of its cell.
  show regex("\\S{32,}"): word => word.text.clusters().map(box).join()

  show heading: set text(fill: accent, weight: 600, size: 11.5pt)
  show heading: set block(above: 1.5em, below: 0.75em)
  show heading.where(level: 1): set text(size: 16pt)
  show heading.where(level: 2): set text(size: 13.5pt)

  show figure: set block(breakable: true)
  let kinds = (image, table, "quarto-float-fig", "quarto-float-tbl")
  show selector.or(..kinds.map(kind => figure.where(kind: kind))): it => block(above: 1.3em, below: 1.5em, width: 100%, {
    let caption = if it.caption != none {
      set text(size: 9pt, fill: grey)
      set par(leading: 0.5em)
      context {
        let words = [#text(weight: 600, fill: ink)[#it.supplement #it.counter.display(it.numbering).] #it.caption.body]
        align(if measure(words).width < 0.7 * narrowest() { center } else { left }, words)
      }
    }
    if it.kind in (table, "quarto-float-tbl") {
      block(sticky: true, breakable: false, below: 6pt, width: 100%, caption)
      align(center, it.body)
    } else {
      {
        show image: set block(sticky: true)
        set align(center)
        it.body
      }
      block(breakable: false, above: 5pt, width: 100%, caption)
    }
  })

  block(below: 1.4em, grid(
    columns: (1fr, auto), gutter: if logo == none { 0pt } else { 1em },
    stack(
      spacing: 9pt,
      ..if course != "" { (text(size: 10pt, fill: grey, course),) },
      par(leading: 0.4em, text(size: 22pt, weight: 600, fill: accent, title)),
      ..if subtitle != "" { (text(size: 13pt, fill: grey, subtitle),) },
      ..if byline != "" { (text(size: 10pt, fill: grey, byline),) },
    ),
    if logo != none { box(height: 1.5cm, logo) },
  ))
  body
}
