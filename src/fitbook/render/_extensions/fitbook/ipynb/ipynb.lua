-- Makes cells: prose, the runnable code, and an empty one in the place of each answer's lines.

local callout_title = dofile(quarto.utils.resolve_path("../callout_title.lua"))
local joined = dofile(quarto.utils.resolve_path("../joined.lua"))

local function code_cell(text)
  return pandoc.Div({ pandoc.CodeBlock(text, { class = "python" }) }, { class = "cell code" })
end

local function is_cell(block)
  return block.t == "Div" and block.classes:includes("cell")
end

local function float(element)
  local number = element.order and not element.parent_id and element.type .. " " .. element.order.order .. "."
  local caption = quarto.utils.as_inlines(element.caption_long or {})
  local line = pandoc.Para(number and joined({ pandoc.Strong(number), pandoc.Space() }, caption) or caption)
  return pandoc.Div(joined(quarto.utils.as_blocks(element.content), { line }))
end

local function callout(element)
  return pandoc.Div(joined({ pandoc.Para(pandoc.Strong(callout_title(element))) }, quarto.utils.as_blocks(element.content)))
end

local function image(element)
  if element.classes:includes("chart") then
    element.src = pandoc.path.split_extension(element.src) .. ".png"
  end
  return pandoc.Image(element.attributes["fig-alt"] or element.caption, element.src)
end

local function span(element)
  if element.classes:includes("label") then
    return pandoc.Strong(element.content)
  end
  return element.content
end

local function link(element)
  return element.target:find("^#") and element.content or nil -- Cells have no such anchors.
end

-- A list that holds a cell is cut there, as a cell cannot stand inside another.
local function unlisted(list)
  local blocks, holds_cell = pandoc.Blocks({}), false
  for index, item in ipairs(list.content) do
    local marker = list.t == "OrderedList" and list.style:find("Alpha") and string.char(95 + list.start + index) .. "." or "•"
    holds_cell = holds_cell or item:find_if(is_cell) ~= nil
    if item[1] and (item[1].t == "Para" or item[1].t == "Plain") then
      item[1] = pandoc.Para(joined({ pandoc.Strong(marker), pandoc.Space() }, item[1].content))
    end
    blocks:extend(item)
  end
  return holds_cell and blocks or nil
end

local function div(element)
  if element.classes:includes("runnable") then
    return code_cell(element.content[1].text)
  elseif element.classes:includes("exercise") then
    local has_cell = is_cell(element.content[#element.content])
    return has_cell and element.content or joined(element.content, { code_cell("") })
  elseif element.classes:includes("writing") then
    return code_cell("")
  end
  return element.content
end

local function document(doc)
  local cells, prose = pandoc.Blocks({}), nil
  for _, block in ipairs(doc.blocks) do
    if is_cell(block) then
      cells:insert(block)
      prose = nil
    else
      if not prose or block.t == "Header" then
        prose = pandoc.Div({}, { class = "cell markdown" })
        cells:insert(prose)
      end
      prose.content:insert(block)
    end
  end
  doc.blocks, doc.meta.title, doc.meta.subtitle = cells, nil, nil
  return doc
end

return {
  { FloatRefTarget = float, Callout = callout },
  { Image = image, Span = span, Link = link, Div = div, OrderedList = unlisted, BulletList = unlisted },
  { Pandoc = document },
}
