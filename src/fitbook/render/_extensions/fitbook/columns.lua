-- A table as a list of columns, from which the PDF and Word work out how to fit it on a page.

local function inlines_of(cell)
  return pandoc.utils.blocks_to_inlines(cell.contents)
end

-- Each column has `is_number`, `header`, `cells`, and `over`, the index of its title in the second
-- list. Returns nil for a table with merged cells, lists or several headers, as a lesson may have.
return function(tbl)
  local head, count = tbl.head.rows, #tbl.colspecs
  if #head > 2 or #tbl.bodies ~= 1 or #tbl.foot.rows > 0 or (#head > 0 and #head[#head].cells < count) then
    return nil
  end
  local columns, titles = pandoc.List(), pandoc.List()
  for index, colspec in ipairs(tbl.colspecs) do
    local header = #head > 0 and inlines_of(head[#head].cells[index]) or nil
    columns:insert({ is_number = colspec[1] == "AlignRight", header = header, cells = pandoc.List() })
  end
  for _, row in ipairs(tbl.bodies[1].body) do
    local cells = row.cells
    if #cells < count then
      return nil
    end
    for index, cell in ipairs(cells) do
      if #cell.contents > 1 or cell.contents[1] and not (cell.contents[1].t == "Plain" or cell.contents[1].t == "Para") then
        return nil
      end
      columns[index].cells:insert(inlines_of(cell))
    end
  end
  local first = 1
  for _, cell in ipairs(#head == 2 and head[1].cells or {}) do
    if #cell.contents > 0 then
      titles:insert(inlines_of(cell))
      for index = first, first + cell.col_span - 1 do
        columns[index].over = #titles
      end
    end
    first = first + cell.col_span
  end
  return columns, titles
end
