-- Makes the page one file that stands alone. This is much quicker than Quarto's own embedding.
-- It runs after all of Quarto's filters, which would otherwise search each drawing.

local as_sheet, parts = require("sheet"), require("parts")
local own = parts.own

local SCRIPTS = { "page.js", "tooltip.js", "pick.js", "narrow.js", "charts.js" }
local specs = pandoc.List()

local function raw(html)
  return pandoc.RawInline("html", html)
end

--- A picture on the web stays a link: rendering never uses the network.
local function embedded(path)
  local file = io.open(path, "rb")
  if not file then
    return path
  end
  file:close()
  local kind, content = pandoc.mediabag.fetch(path)
  return "data:" .. kind .. ";base64," .. quarto.base64.encode(content)
end

--- Zip is the only compression that pandoc offers. charts.js unpacks it.
local function zipped(text)
  local archive = pandoc.zip.Archive({ pandoc.zip.Entry("text", text, 0) })
  return quarto.base64.encode(archive:bytestring())
end

local function chart_in(paragraph)
  local image = parts.chart_in(paragraph)
  if image then
    specs:insert(parts.read(pandoc.path.split_extension(image.src) .. ".json"))
    return pandoc.Div(parts.frame(image), { class = "chart", ["data-spec"] = tostring(#specs - 1) })
  end
end

local function picture(image)
  if image.classes:includes("chart") then
    return nil
  end
  image.src = embedded(image.src)
  -- Pandoc leaves out an empty description, and a screen reader would then read the whole address.
  if #image.caption == 0 then
    image.attributes.alt = image.attributes.alt or ""
  end
  return image
end

local function float(div)
  if div.classes:includes("writing") then
    div.attributes = { style = "--lines: " .. div.attributes.lines }
    return div
  end
  if div.classes:includes("quarto-float") then
    -- Quarto copies these from the image.
    div.classes = div.classes:filter(function(class) return class ~= "chart" end)
    div.attributes.alt = nil
    return div:walk({ Plain = parts.bold_number, Para = parts.bold_number })
  end
end

local function is_part(block)
  return block.t == "Header" and block.classes:includes("part")
end

local function scripts()
  local code = table.concat(pandoc.List(SCRIPTS):map(own), "\n")
  local html = '<script type="module">\n' .. code .. "</script>"
  if #specs == 0 then
    return html
  end
  return '<script id="vega" type="text/plain">' .. own("vega.txt") .. "</script>\n"
    .. '<script id="chart-specs" type="text/plain">' .. zipped("[" .. table.concat(specs, ",") .. "]") .. "</script>\n"
    .. html
end

function Pandoc(document)
  document.blocks = document.blocks
    :walk({ Span = parts.drawn, Image = picture, Div = float })
    :walk({ Table = as_sheet, Plain = chart_in, Para = chart_in })
  local meta = document.meta
  meta["page-in-parts"] = document.blocks:find_if(is_part) ~= nil
  meta["page-title"] = pandoc.Inlines(pandoc.utils.stringify(meta.title))
  meta["page-style"] = raw(own("fonts.css") .. parts.maths_font(document.blocks) .. own("page.css"))
  meta["page-logo"] = meta.logo and raw(embedded(pandoc.utils.stringify(meta.logo)))
  meta["page-scripts"] = raw(scripts())
  return document
end
