-- Gives the document's classes the styles in styles.xml, and makes captions and cross-references
-- the fields that Word itself would. Quarto would put each figure, table and callout in a table.

local columns_of = dofile(quarto.utils.resolve_path("../columns.lua"))
local joined = dofile(quarto.utils.resolve_path("../joined.lua"))
local callout_title = dofile(quarto.utils.resolve_path("../callout_title.lua"))
local stringify = pandoc.utils.stringify
local PAGE_WIDTH_CM, TALLEST_CHART_CM, PAGE_WIDTH_PIXELS, PNG_SCALE = 17.4, 21, 740, 3
local PAGE_WIDTH_LETTERS, NARROWEST_PROSE_LETTERS, WIDEST_LETTERS = 124, 20, 60
local MOST_UNBROKEN_ROWS = 10

local function xml(text)
  return pandoc.RawInline("openxml", text)
end

local function styled(style, blocks)
  return pandoc.Div(blocks, { ["custom-style"] = style })
end

local function paragraph(style, inlines)
  return styled(style, { pandoc.Para(inlines) })
end

-- Pandoc gives a tight list's items a style of their own, whatever is around them.
local function loosened(blocks)
  return pandoc.Blocks(blocks):walk({ Plain = function(plain) return pandoc.Para(plain.content) end })
end

-- Tables

-- The text's width in average letters, with the cell's margins.
local function letters(text)
  local narrow, wide = select(2, text:gsub("[fijlrt.,() -]", "")), select(2, text:gsub("[A-Zmw]", ""))
  return 1.15 * utf8.len(text) - 0.55 * narrow + 0.3 * wide + 2
end

-- Sets the widths that a column would like, and can make do with, in letters.
local function measure(column, title)
  column.least, column.most = math.max(4, letters(stringify(title or {}):match("^[^ ]*"))), 4
  for index, cell in ipairs(joined(column.cells, { column.header })) do
    local lines = stringify(cell:walk({
      Span = function(span) return span.classes:includes("below") and joined({ pandoc.Str("\n") }, span.content) or nil end,
    }))
    for line in lines:gmatch("[^\n]+") do
      column.most = math.max(column.most, math.min(letters(line) + 2, WIDEST_LETTERS))
      if index <= #column.cells then
        column.least = math.max(column.least, math.min(letters(line), NARROWEST_PROSE_LETTERS))
      end
    end
    for word in lines:gmatch("[^ \n]+") do
      column.least = math.max(column.least, math.min(letters(word), 2 * NARROWEST_PROSE_LETTERS))
    end
  end
  column.most = math.max(column.most, column.least)
end

local function total(columns, key)
  local sum = 0
  for _, column in ipairs(columns) do
    sum = sum + column[key]
  end
  return sum
end

local function colspecs(columns)
  local least, most = total(columns, "least"), total(columns, "most")
  local share = most > least and math.max(0, math.min(1, (PAGE_WIDTH_LETTERS - least) / (most - least))) or 0
  return columns:map(function(column)
    local width = (column.least + share * (column.most - column.least)) / (least + share * (most - least))
    return { column.is_number and "AlignRight" or "AlignLeft", width }
  end)
end

-- Words would run on from a number in the column before.
local function set_off(columns, place, inlines)
  local follows_number = place > 1 and columns[place - 1].is_number and not columns[place].is_number
  return follows_number and joined({ pandoc.Str("\u{2003}") }, inlines) or inlines
end

local function header_rows(columns, titles)
  local above, header = pandoc.List(), pandoc.List()
  for index, column in ipairs(columns) do
    if index > 1 and column.over == columns[index - 1].over then
      above[#above].col_span = above[#above].col_span + 1
    else
      above:insert(pandoc.Cell(paragraph("Table Heading", titles[column.over] or {}), "AlignCenter"))
    end
    header:insert(pandoc.Cell(paragraph("Table Heading", set_off(columns, index, column.header or {}))))
  end
  if columns:find_if(function(column) return column.over end) then
    return { pandoc.Row(above), pandoc.Row(header) }
  end
  return columns[1].header and { pandoc.Row(header) } or {}
end

local function table_of(columns, titles)
  local rows = pandoc.List()
  local count = #columns[1].cells
  for index = 1, count do
    local style = index < count and count <= MOST_UNBROKEN_ROWS and "Table Text Kept" or "Table Text"
    rows:insert(pandoc.Row(columns:map(function(column, place)
      return pandoc.Cell(paragraph(style, set_off(columns, place, column.cells[index])))
    end)))
  end
  local body = { attr = pandoc.Attr(), body = rows, head = {}, row_head_columns = 0 }
  local head = pandoc.TableHead(header_rows(columns, titles))
  return pandoc.Table(pandoc.Caption(), colspecs(columns), head, { body }, pandoc.TableFoot())
end

-- A table too wide for the page becomes several, which each repeat the one or two columns that name the rows.
local function fitted(tbl)
  local columns, titles = columns_of(tbl)
  if not columns then
    return nil
  end
  for _, column in ipairs(columns) do
    measure(column, titles[column.over])
  end
  local names = pandoc.List({ columns[1] })
  if #columns > 2 and not columns[2].is_number then
    names:insert(columns[2])
  end
  local first = total(names, "least")
  local others = total(columns, "least") - first
  local count = math.max(1, math.ceil(others / (PAGE_WIDTH_LETTERS - first)))
  local room = math.min(PAGE_WIDTH_LETTERS, first + 1.15 * others / count)
  local pieces = pandoc.List({ pandoc.List() })
  for _, column in ipairs(columns) do
    if #pieces[#pieces] > #names and total(pieces[#pieces], "least") + column.least > room then
      pieces:insert(names:clone())
    end
    pieces[#pieces]:insert(column)
  end
  return pieces:map(function(piece) return table_of(piece, titles) end)
end

-- Captions and cross-references

local bookmarks, bookmark_count = {}, 0

local function field(instruction, inlines)
  local function mark(kind)
    return '<w:r><w:fldChar w:fldCharType="' .. kind .. '"/></w:r>'
  end
  local code = '<w:r><w:instrText xml:space="preserve"> ' .. instruction .. " </w:instrText></w:r>"
  return joined({ xml(mark("begin") .. code .. mark("separate")) }, inlines, { xml(mark("end")) })
end

local function captioned(float)
  if float.has_subfloats or float.parent_id or not float.order or not (float.type == "Figure" or float.type == "Table") then
    return nil
  end
  bookmark_count = bookmark_count + 1
  local id = 900000 + bookmark_count -- Clear of pandoc's own.
  bookmarks["#" .. float.identifier] = "_Ref" .. id
  local label = joined(
    { xml(('<w:bookmarkStart w:id="%d" w:name="_Ref%d"/>'):format(id, id)), pandoc.Str(float.type .. " ") },
    field("SEQ " .. float.type .. " \\* ARABIC", { pandoc.Str(tostring(float.order.order)) }),
    { xml(('<w:bookmarkEnd w:id="%d"/>'):format(id)), pandoc.Str(".") }
  )
  local caption = joined({ pandoc.Strong(label), pandoc.Space() }, quarto.utils.as_inlines(float.caption_long or {}))
  local content = quarto.utils.as_blocks(float.content)
  if float.type == "Table" then
    return pandoc.Div(joined({ paragraph("Table Caption", caption) }, content))
  end
  return pandoc.Div({ styled("Figure", loosened(content)), paragraph("Image Caption", caption) })
end

local function cross_reference(link)
  local bookmark = bookmarks[link.target]
  if bookmark and link.classes:includes("quarto-xref") then
    return field("REF " .. bookmark .. " \\h \\* MERGEFORMAT", link.content)
  end
end

-- Other elements

local function image(element)
  element.caption = element.attributes["fig-alt"] or element.caption
  if element.classes:includes("chart") then
    element.src = pandoc.path.split_extension(element.src) .. ".png"
    local size = pandoc.image.size(select(2, pandoc.mediabag.fetch(element.src)))
    local natural = size.width / PNG_SCALE * PAGE_WIDTH_CM / PAGE_WIDTH_PIXELS
    local width = math.min(natural, PAGE_WIDTH_CM, TALLEST_CHART_CM * size.width / size.height)
    element.attributes.width = ("%.2fcm"):format(width)
  end
  return element
end

local function span(element)
  if element.classes:includes("swatch") then
    local colour = element.attributes.colour:match("%x+")
    return joined({ xml('<w:r><w:rPr><w:color w:val="' .. colour .. '"/></w:rPr><w:t>●\u{a0}</w:t></w:r>') }, element.content)
  elseif element.classes:includes("below") then
    return { pandoc.LineBreak(), pandoc.Span(element.content, { ["custom-style"] = "Below" }) }
  elseif element.classes:includes("value") then
    return pandoc.Span(element.content, { ["custom-style"] = "Value" })
  end
end

local function callout(element)
  local content = loosened(quarto.utils.as_blocks(element.content))
  if #content == 1 and content[1].t == "BulletList" then -- A list's indent would put a step in the box.
    content = joined(table.unpack(content[1].content))
  end
  local title = callout_title(element)
  return pandoc.Div({ paragraph("Callout Title", title), styled("Callout", content) }, element.attr.identifier)
end

local function verdict(element)
  local title, text = table.unpack(element.content[1].content)
  local blocks = joined({ styled("Verdict Title", title.content) }, text.content)
  for _, block in ipairs(element.content[2] and element.content[2].content or {}) do
    blocks:extend(block.t == "BulletList" and block.content:map(function(item) return item[1] end) or { block })
  end
  return styled("Verdict", loosened(blocks))
end

local function div(element)
  local classes, content = element.classes, element.content
  if classes:includes("verdict") then
    return verdict(element)
  elseif classes:includes("note") then
    return styled("Note", content)
  elseif classes:includes("exercise") or classes:includes("answer") then
    local style = classes:includes("exercise") and "Exercise" or "Answer"
    content[1] = styled(style .. " Title", { content[1] })
    return styled(style, loosened(content))
  elseif classes:includes("writing") then
    for _ = 1, tonumber(element.attributes.lines) do
      content:insert(paragraph("Writing Line", { pandoc.Str("\u{a0}") }))
    end
    return content
  elseif classes:includes("exhibit-tbl") then
    content[1] = styled("Table Caption", content[1].content)
    return content
  elseif classes:includes("exhibit-fig") then
    local caption = content:remove().content
    return { styled("Figure", loosened(content)), styled("Image Caption", caption) }
  end
end

local function heading(header)
  if header.classes:includes("appendix-start") then
    -- A break within a paragraph would leave a blank page after a full one.
    local opening = '<w:keepNext/><w:pageBreakBefore/><w:spacing w:after="0" w:line="20" w:lineRule="exact"/>'
    return { pandoc.RawBlock("openxml", "<w:p><w:pPr>" .. opening .. "</w:pPr></w:p>"), header }
  end
end

-- Pandoc writes the title and the subtitle.
local function title_block(doc)
  local meta, blocks = doc.meta, pandoc.Blocks({})
  for _, line in ipairs({ { "course", "Byline" }, { "byline", "Byline" }, { "stamp", "Stamp" } }) do
    if meta[line[1]] then
      blocks:insert(paragraph(line[2], meta[line[1]]))
    end
  end
  if meta.logo then
    blocks:insert(paragraph("Byline", { pandoc.Image("Logo", stringify(meta.logo), "", { height = "1.5cm" }) }))
  end
  doc.blocks = joined(blocks, doc.blocks)
  return doc
end

return {
  { Table = fitted, Image = image },
  { FloatRefTarget = captioned, Callout = callout },
  { Link = cross_reference, Span = span, Div = div, Header = heading, Pandoc = title_block },
}
