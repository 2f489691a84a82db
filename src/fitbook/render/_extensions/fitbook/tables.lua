-- What a pipe table cannot say. A header cell that starts with [Title]{.over columns=3} puts that
-- title over its own column and the next two, in a header row of its own.

local function take_title(cell)
  local inlines = cell.contents[1] and cell.contents[1].content
  local first = inlines and inlines[1]
  if not (first and first.t == "Span" and first.classes:includes("over")) then
    return nil
  end
  inlines:remove(1)
  cell.contents = { pandoc.Plain(inlines) }
  return first
end

local function spanning_row(header)
  local cells, covered, has_titles = pandoc.List(), 0, false
  for column, cell in ipairs(header.cells) do
    local title = take_title(cell)
    if title then
      local columns = tonumber(title.attributes.columns)
      cells:insert(pandoc.Cell(pandoc.Plain(title.content), "AlignCenter", 1, columns, { class = "span" }))
      covered, has_titles = column + columns - 1, true
    elseif column > covered then
      cells:insert(pandoc.Cell({}))
    end
  end
  return has_titles and pandoc.Row(cells) or nil
end

function Table(tbl)
  -- Pandoc would take the columns' widths from the number of dashes under each.
  tbl.colspecs = tbl.colspecs:map(function(column) return { column[1] } end)
  local header = tbl.head.rows[1]
  local above = header and spanning_row(header)
  if above then
    tbl.head = pandoc.TableHead({ above, header })
  end
  return tbl
end
