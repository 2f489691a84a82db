// A table as wide as the page. If it is too wide, its words wrap, then its type shrinks, and then
// it splits into several tables that each repeat the one or two columns that name the rows.
#import "fitbook.typ": grey, hairline, ink

#let sizes = (9pt, 8pt)
#let gap = 1em // Between columns.
#let widest-gap = 7em
#let narrowest-prose = 9em
#let widest-unbroken = 13em
#let most-unbroken-rows = 13

// The widths that a column would like, and can make do with, in ems.
#let measured(column) = {
  let ems(items) = measure(text(size: 10pt, stack(..items.map(box)))).width / 10pt
  let cells = ems(column.cells)
  let word = ems(column.words.map(strong))
  let kept = if column.is-number { cells } else { calc.min(cells, narrowest-prose.em) }
  let least = calc.max(calc.min(word, widest-unbroken.em), kept)
  let most = calc.max(least, cells, ems(column.header.map(strong)))
  column + (least: least + 1.1 * gap.em, most: most + 1.1 * gap.em)
}

#let total(columns, key) = columns.map(column => column.at(key)).sum()

#let widths(columns, room) = {
  let (least, most) = (total(columns, "least"), total(columns, "most"))
  if most <= room {
    return columns.map(column => column.most + (room - most) / columns.len())
  }
  // The widest give way first.
  let cap = calc.min(room, calc.max(..columns.map(column => column.most)))
  let capped(cap) = columns.map(column => calc.max(column.least, calc.min(column.most, cap)))
  while capped(cap).sum() > room and cap > 0 { cap -= 0.25 }
  capped(cap)
}

#let split(columns, room) = {
  let names = columns.slice(0, if columns.len() > 2 and not columns.at(1).is-number { 2 } else { 1 })
  let named = total(names, "least")
  let count = calc.ceil((total(columns, "least") - named) / (room - named))
  let even = calc.min(room, named + 1.15 * (total(columns, "least") - named) / calc.max(count, 1))
  let pieces = (names,)
  for column in columns.slice(names.len()) {
    if pieces.last().len() > names.len() and total(pieces.last(), "least") + column.least > even { pieces.push(names) }
    pieces.last().push(column)
  }
  pieces
}

#let spanning-row(columns, titles) = {
  let runs = ()
  for column in columns {
    if runs.len() > 0 and runs.last().over == column.over { runs.last().length += 1 } else {
      runs.push((over: column.over, length: 1))
    }
  }
  runs.map(run => table.cell(colspan: run.length, align: center + bottom, inset: (bottom: 0pt), if run.over != none {
    block(width: 100%, stroke: (bottom: 0.4pt + grey), inset: (bottom: 4pt), titles.at(run.over))
  }))
}

#let drawn(columns, titles, room) = {
  let has-titles = columns.any(column => column.over != none)
  let header = if has-titles { spanning-row(columns, titles) } + columns.map(column => column.header).flatten()
  let header-rows = int(has-titles) + columns.first().header.len()
  let rows = columns.first().cells.len()
  let follows-number(x) = x > 0 and columns.at(x - 1).is-number and not columns.at(x).is-number
  // Numbers stay within reach of their labels, though the rules cross the page.
  let unused = calc.max(0, room - total(columns, "most") - widest-gap.em * columns.len())
  let shares = widths(columns, room - unused)
  shares.last() += unused
  let spare(x) = calc.clamp(shares.at(x) - columns.at(x).most, 0, 1.5) * 1em
  show table.cell: cell => if cell.y < header-rows { text(weight: 600, fill: grey, cell) } else { cell }
  block(breakable: rows > most-unbroken-rows, spacing: 1.2em, table(
    columns: shares.map(share => share * 1fr),
    stroke: (x, y) => if y >= header-rows { (bottom: hairline) },
    inset: (x, y) => (
      left: if x == 0 { 0pt } else if follows-number(x) { gap / 2 + spare(x) } else { gap / 2 },
      right: if x == columns.len() - 1 { unused * 1em } else { gap / 2 },
      y: 0.48em,
    ),
    align: (x, y) => (if columns.at(x).is-number { right } else { left }) + (if y < header-rows { bottom } else { top }),
    ..if header-rows > 0 { (table.header(..header, table.hline(stroke: 0.6pt + ink)),) },
    ..range(rows).map(y => columns.map(column => table.cell(breakable: false, column.cells.at(y)))).flatten(),
  ))
}

#let sheet(titles: (), ..columns) = {
  set text(number-width: "tabular")
  set par(leading: 0.5em)
  layout(page => {
    let columns = columns.pos().map(measured)
    let size = sizes.find(size => total(columns, "least") * size <= page.width)
    let room = page.width / if size == none { sizes.last() } else { size }
    set text(size: page.width / room)
    for piece in if size == none { split(columns, room) } else { (columns,) } { drawn(piece, titles, room) }
  })
}
