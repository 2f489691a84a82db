-- Turns the document's classes into calls of the functions in fitbook.typ and sheet.typ.

local columns_of = dofile(quarto.utils.resolve_path("../columns.lua"))
local joined = dofile(quarto.utils.resolve_path("../joined.lua"))
local callout_title = dofile(quarto.utils.resolve_path("../callout_title.lua"))
local stringify = pandoc.utils.stringify
local LONGEST_LEAD_IN = 250 -- In letters.
local FEWEST_HEADINGS_FOR_CONTENTS = 6

local function code(text)
  return pandoc.RawInline("typst", text)
end

local function quoted(text)
  return '"' .. text:gsub('[\\"]', "\\%0"):gsub("[ \t\r\n]+", " ") .. '"'
end

local function around_inlines(call, inlines)
  return joined({ code("#" .. call .. "[") }, inlines, { code("];") })
end

local function around_blocks(call, blocks)
  return joined({ pandoc.RawBlock("typst", "#" .. call .. "[") }, blocks, { pandoc.RawBlock("typst", "]") })
end

-- Tables

-- A column is never narrower than these.
local function longest_words(cells)
  local seen, words = {}, pandoc.List()
  for _, cell in ipairs(cells) do
    for word in stringify(cell):gmatch("[^ ]+") do
      if not seen[word] then
        seen[word] = true
        words:insert(word)
      end
    end
  end
  words:sort(function(a, b) return #a > #b end)
  return table.concat(words:map(quoted), ",", 1, math.min(#words, 4)) .. (#words > 0 and "," or "")
end

local function is_plain(inlines)
  return not inlines:find_if(function(inline) return inline.t ~= "Str" and inline.t ~= "Space" end)
end

-- Plain cells go as one piece of code, since each of Quarto's later filters visits every element.
local function add_array(call, items)
  local text = "("
  for _, inlines in ipairs(items) do
    if is_plain(inlines) then
      text = text .. quoted(stringify(inlines)) .. ","
    else
      call:insert(code(text .. "["))
      call:extend(inlines)
      text = "],"
    end
  end
  call:insert(code(text .. ")"))
end

local function sheet(tbl)
  local columns, titles = columns_of(tbl)
  if not columns then
    return nil
  end
  local call = pandoc.List({ code("#sheet(titles: ") })
  add_array(call, titles)
  for _, column in ipairs(columns) do
    local words = longest_words(joined(column.cells, { column.header }))
    local over = column.over and column.over - 1 or "none"
    call:insert(code((", (is-number: %s, over: %s, words: (%s), header: "):format(column.is_number, over, words)))
    add_array(call, { column.header })
    call:insert(code(", cells: "))
    add_array(call, column.cells)
    call:insert(code(")"))
  end
  call:insert(code(")"))
  return pandoc.Plain(call)
end

-- Inlines

-- Pandoc passes these on as they are, and Typst would make dashes, lists or headings of them.
local function literal(str)
  local text = str.text
  if text:find("%-[-?%d]") or text:find("%.%.") or text:find("//") or text:find("^[-=+/]") or (text .. " "):find("^%d+%. ") then
    return code("#" .. quoted(text) .. ";")
  end
end

local function span(element)
  if element.classes:includes("swatch") then
    return around_inlines("swatch(rgb(" .. quoted(element.attributes.colour) .. "))", element.content)
  elseif element.classes:includes("interval") then
    local at = element.attributes
    return code(("#interval(rgb(%s), %s, %s, %s, %s, %s, %s);"):format(
      quoted(at.colour), at.zero, at.margin, at.low, at.middle, at.high, element.classes:includes("clear")
    ))
  elseif element.classes:includes("below") then
    return around_inlines("below", element.content)
  end
end

local function formula(element)
  local alt = quoted(element.text)
  -- Pandoc would run an array's columns together.
  for _, name in ipairs({ "array", "matrix" }) do
    element.text = element.text:gsub("\\begin{" .. name .. "}.-\\end{" .. name .. "}", function(grid)
      return (grid:gsub("([^\\])&", "%1&\\quad "))
    end)
  end
  return around_inlines("formula(" .. alt .. ")", { element })
end

local function image(element)
  local alt = element.attributes["fig-alt"] or stringify(element.caption)
  if element.classes:includes("chart") then
    return code("#chart(" .. quoted("/" .. element.src) .. ", " .. quoted(alt) .. ");")
  end
  element.attributes["fig-alt"] = alt ~= "" and alt or "An image with no description"
  return element
end

-- Blocks

local function highlights(div)
  local call = pandoc.List({ code("#highlights([") })
  local list = div.content[#div.content]
  call:extend(#div.content > 1 and div.content[1].content or {})
  call:insert(code("]"))
  for _, item in ipairs(list.content) do
    call:insert(code(", "))
    local spans = item[1].content:filter(function(inline) return inline.t == "Span" end)
    add_array(call, spans:map(function(each) return each.content end))
  end
  call:insert(code(")"))
  return pandoc.Plain(call)
end

local function verdict(div)
  local call = around_blocks("verdict", { div.content[1] })
  if div.content[2] then
    call[#call] = pandoc.RawBlock("typst", "][")
    call:extend({ highlights(div.content[2]), pandoc.RawBlock("typst", "]") })
  end
  return call
end

local function div(element)
  local classes, content = element.classes, element.content
  if classes:includes("verdict") then
    return verdict(element)
  elseif classes:includes("note") then
    return around_blocks("aside", content)
  elseif classes:includes("exercise") or classes:includes("answer") then
    local title = content:remove(1).content
    return joined(
      { pandoc.Plain(joined({ code("#" .. classes[1] .. "([") }, title, { code("])[") })) },
      content,
      { pandoc.RawBlock("typst", "]") }
    )
  elseif classes:includes("writing") then
    return pandoc.RawBlock("typst", ("#writing-lines(%d)"):format(element.attributes.lines))
  elseif classes:includes("exhibit") then
    local is_table = classes:includes("exhibit-tbl")
    local index = is_table and 1 or #content
    local caption = around_blocks(("caption(%s)"):format(is_table), content:remove(index).content)
    content = content:walk({ Para = function(para) return pandoc.Plain(para.content) end }) -- Not prose.
    return around_blocks(("exhibit(%s)"):format(is_table), is_table and joined(caption, content) or joined(content, caption))
  end
end

-- PDF/UA allows no level to be skipped. The title is the first heading of level 1.
local open_levels = pandoc.List({ 1 })
local function heading(header)
  while #open_levels > 0 and open_levels[#open_levels] >= header.level do
    open_levels:remove()
  end
  open_levels:insert(header.level)
  header.level = #open_levels
  if header.classes:includes("part") then
    local opens_appendix = header.classes:includes("appendix-start")
    local call = ("#part(%s, is-appendix: %s)"):format(quoted(stringify(header)), opens_appendix)
    return pandoc.RawBlock("typst", opens_appendix and call .. "\n#show: appendix" or call)
  end
  return header
end

local function callout(element)
  local title = joined({ code("#callout(" .. quoted(element.type) .. ", [") }, callout_title(element), { code("])[") })
  return pandoc.Div(joined({ pandoc.Plain(title) }, quarto.utils.as_blocks(element.content), { pandoc.RawBlock("typst", "]") }))
end

local PROSE = { Para = true, BulletList = true, OrderedList = true, BlockQuote = true }

-- Running text is narrower than figures and tables, so that its lines are easy to follow.
-- A short paragraph between a heading and a figure or a table stays with both.
local function narrowed(blocks)
  local result = pandoc.Blocks({})
  for index, block in ipairs(blocks) do
    local before, after = blocks[index - 1] or {}, blocks[index + 1] or {}
    local is_lead_in = before.t == "Header" and after.t == "Div" and #stringify(block) < LONGEST_LEAD_IN
    local call = ("prose(sticky: %s)"):format(is_lead_in)
    result:extend(PROSE[block.t] and around_blocks(call, { block }) or { block })
  end
  return result
end

-- The contents follow the first part, or else the first section, so as not to displace the answer.
local function with_contents(doc)
  local headings, parts = {}, {}
  for index, block in ipairs(doc.blocks) do
    if block.t == "Header" then
      table.insert(block.classes:includes("part") and parts or headings, index)
    end
  end
  if doc.meta["printed-contents"] and #headings >= FEWEST_HEADINGS_FOR_CONTENTS then
    doc.blocks:insert(parts[2] or headings[2], pandoc.RawBlock("typst", "#contents()"))
    return doc
  end
end

local function document(doc)
  local meta = doc.meta
  for _, key in ipairs({ "title", "subtitle", "course", "byline", "stamp" }) do
    meta[key] = meta[key] and pandoc.Inlines(meta[key]):walk({ Str = literal })
  end
  meta.accent = meta.accent and code(quoted(stringify(meta.accent)))
  meta["logo-path"] = meta.logo and code(quoted(stringify(meta.logo.path or meta.logo)))
  meta.logo = nil
  local blocks = narrowed(doc.blocks)
  return pandoc.Pandoc(blocks:walk({ Str = literal, Span = span, Math = formula, Image = image }), meta)
end

return {
  { Pandoc = with_contents },
  { Callout = callout },
  { Table = sheet, Header = heading, Div = div },
  { Pandoc = document },
}
