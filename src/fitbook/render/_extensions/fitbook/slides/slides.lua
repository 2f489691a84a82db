-- Cuts the document into slides. Each figure, table, exercise and answer has one to itself, and
-- prose fills as many as it needs, under the heading that it follows.

local parts = dofile(quarto.utils.resolve_path("../html/parts.lua"))
local stringify = pandoc.utils.stringify

local MOST_LINES, LINE_LETTERS, MOST_ROWS = 12.5, 88, 11

local function has_class(block, name)
  return block.t == "Div" and block.classes:includes(name)
end

local function holds(block, kind)
  local found = false
  pandoc.Blocks({ block }):walk({ [kind] = function() found = true end })
  return found
end

-- About how many lines of prose a block takes.
local function height(block)
  local lines = 0
  local function add(paragraph)
    lines = lines + math.ceil(#stringify(paragraph) / LINE_LETTERS) + 0.5
  end
  pandoc.Blocks({ block }):walk({
    Para = add,
    Plain = add,
    Math = function(formula) lines = lines + (formula.mathtype == "DisplayMath" and 1.5 or 0) end,
    CodeBlock = function(code) lines = lines + 0.55 * select(2, code.text:gsub("\n", "")) + 1.5 end,
  })
  return lines
end

-- A long table becomes several, each under the same header and over the same caption.
local function in_pages(block)
  local rows = 0
  pandoc.Blocks({ block }):walk({ Table = function(tbl) rows = #tbl.bodies == 1 and #tbl.bodies[1].body or 0 end })
  local count, pages = math.max(1, math.ceil(rows / MOST_ROWS)), pandoc.List()
  local size = math.ceil(rows / count)
  for page = 1, count do
    pages:insert(count == 1 and block or pandoc.Blocks({ block }):walk({
      Table = function(tbl)
        local body = tbl.bodies[1]
        body.body = body.body:filter(function(_, row) return math.ceil(row / size) == page end)
        tbl.bodies = { body }
        return tbl
      end,
      Div = function(div)
        div.identifier = page == 1 and div.identifier or ""
        return div
      end,
    })[1])
  end
  return pages
end

local function slides_of(blocks)
  local slides, title, room = pandoc.Blocks({}), pandoc.Inlines({}), 0

  local function open(class, identifier)
    slides:insert(pandoc.Header(2, title, pandoc.Attr(identifier or "", { class })))
    room = MOST_LINES
  end

  local pending = "" -- The identifier of a heading that has no slide yet.
  local function add(block, class)
    if has_class(block, "exercise") or has_class(block, "answer") then
      room = 0
      for _, inner in ipairs(block.content) do
        add(inner, "in-" .. block.classes[1])
      end
      room = 0
    elseif block.t == "Div" and block.identifier:find("^to%-exr%-") then
      pending = block.identifier
      add(block.content[1], class)
    elseif block.t == "Header" then
      title, pending, room = block.content, block.identifier, 0
    elseif block.t ~= "HorizontalRule" and not has_class(block, "writing") and not has_class(block, "hidden") then
      local is_exhibit = holds(block, "Image") or holds(block, "Table") or has_class(block, "verdict")
      for _, page in ipairs(is_exhibit and in_pages(block) or { block }) do
        local needed = is_exhibit and MOST_LINES or height(page)
        if needed > room and room < MOST_LINES - 2 then -- A label stays with what it names.
          open(class, pending)
          pending = ""
        end
        slides:insert(page)
        room = room - needed
      end
    end
  end

  for _, block in ipairs(blocks) do
    if block.t == "Header" and block.classes:includes("appendix-start") then
      break
    end
    add(block, "plain")
  end
  return slides
end

local function chart_in(paragraph)
  local image = parts.chart_in(paragraph)
  return image and parts.frame(image) or nil
end

local function unfolded(raw)
  raw.text = raw.text:gsub("^<details>", "<details open>")
  return raw
end

local function code_is_open(div)
  return div.classes:includes("box") and holds(div, "CodeBlock") and div:walk({ RawInline = unfolded }) or nil
end

function Pandoc(document)
  local meta = document.meta
  local style = parts.own("fonts.css") .. parts.maths_font(document.blocks)
  quarto.doc.include_text("in-header", "<style>" .. style .. ":root{--accent:" .. stringify(meta.accent) .. "}</style>")
  local lines = pandoc.Inlines({})
  for _, key in ipairs({ "subtitle", "course", "byline", "stamp" }) do
    if meta[key] then
      lines:extend({ pandoc.Span(meta[key], { class = "line-" .. key }) })
    end
  end
  meta.subtitle = #lines > 0 and lines or nil
  document.blocks = slides_of(document.blocks)
    :walk({ Span = parts.drawn, Div = code_is_open, Plain = parts.bold_number, Para = parts.bold_number })
    :walk({ Plain = chart_in, Para = chart_in })
  return document
end
