-- A table in a box that tells page.css how many letters wide it is, so that its type can shrink to
-- fit. One too wide even for small type is split, and each part repeats the first column.

local MOST_LETTERS = 140
local LONGEST_WORD = 26 -- A longer one may break anywhere.
local INTERVAL = 10 -- The room that a drawn one takes.
local GAP = 2.5 -- Between columns, in letters.

local function rows_of(tbl)
  local rows = pandoc.List(tbl.head.rows)
  for _, body in ipairs(tbl.bodies) do
    rows = rows .. body.head .. body.body
  end
  return rows .. tbl.foot.rows
end

--- The longest run that cannot wrap: a word or, among numbers, a whole line.
local function letters_in(cell, can_wrap)
  local longest, run = 0, 0
  local function add(text)
    for word, space in text:gmatch("([^ ]*)( ?)") do
      run = run + pandoc.text.len(word)
      longest = math.max(longest, run)
      if space ~= "" then
        run = can_wrap and 0 or run + 0.5
      end
    end
  end
  cell.contents:walk({
    traverse = "topdown",
    Span = function(span) run = span.classes:includes("interval") and INTERVAL or 0 end,
    Space = function() add(" ") end,
    Str = function(str) add(str.text) end,
  })
  return longest
end

--- In letters. This also marks the cells whose words must break.
local function column_widths(tbl)
  local widths = tbl.colspecs:map(function() return GAP end)
  for number, row in ipairs(rows_of(tbl)) do
    for column, cell in ipairs(#row.cells == #widths and row.cells or {}) do
      local can_wrap = number <= #tbl.head.rows or tbl.colspecs[column][1] ~= "AlignRight"
      local letters = letters_in(cell, can_wrap)
      if letters > LONGEST_WORD and can_wrap then
        cell.classes:insert("long")
      end
      widths[column] = math.max(widths[column], (can_wrap and math.min(letters, LONGEST_WORD) or letters) + GAP)
    end
  end
  return widths
end

local function row_between(row, first, last)
  local cells, column = pandoc.List(), 1
  for _, cell in ipairs(row.cells) do
    local finish = column + cell.col_span - 1
    local kept = math.max(math.min(finish, last) - math.max(column, first) + 1, 0) + (column == 1 and 1 or 0)
    if kept > 0 then
      cells:insert(pandoc.Cell(cell.contents, cell.alignment, cell.row_span, kept, cell.attr))
    end
    column = finish + 1
  end
  return pandoc.Row(cells)
end

--- The first column, and those from `first` to `last`.
local function part_between(tbl, first, last)
  local part = tbl:clone()
  local function cut(rows)
    return rows:map(function(row) return row_between(row, first, last) end)
  end
  part.colspecs = tbl.colspecs:filter(function(_, column) return column == 1 or first <= column and column <= last end)
  part.head, part.foot = pandoc.TableHead(cut(tbl.head.rows)), pandoc.TableFoot(cut(tbl.foot.rows))
  for _, body in ipairs(part.bodies) do
    body.head, body.body = cut(body.head), cut(body.body)
  end
  return part
end

--- An empty cell heads nothing, and a screen reader should not announce it as if it did.
local function without_empty_headers(tbl)
  for _, row in ipairs(tbl.head.rows) do
    for _, cell in ipairs(row.cells) do
      if pandoc.utils.stringify(cell.contents) == "" then
        cell.attributes.role = "cell"
      end
    end
  end
  return tbl
end

local function sheet(tbl, letters)
  return pandoc.Div(without_empty_headers(tbl), { class = "sheet", style = "--letters: " .. math.ceil(letters) })
end

return function(tbl)
  local widths, total = column_widths(tbl), 0
  for _, width in ipairs(widths) do
    total = total + width
  end
  if total <= MOST_LETTERS then
    return sheet(tbl, total)
  end
  local share = (total - widths[1]) / math.ceil((total - widths[1]) / (0.8 * MOST_LETTERS - widths[1]))
  local sheets, first, letters = pandoc.Blocks({}), 2, 0
  for column = 2, #widths do
    letters = letters + widths[column]
    if letters >= share or column == #widths then
      sheets:insert(sheet(part_between(tbl, first, column), widths[1] + letters))
      first, letters = column + 1, 0
    end
  end
  return sheets
end
