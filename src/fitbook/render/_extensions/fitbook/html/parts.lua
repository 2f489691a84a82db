-- What a page and slides share.

local parts = {}

function parts.read(path)
  local file = assert(io.open(path, "rb"))
  local content = file:read("a")
  file:close()
  return content
end

--- A file of this folder, for a filter in it or in one beside it.
function parts.own(name)
  return parts.read(quarto.utils.resolve_path("../html/" .. name))
end

--- Their attributes become variables for page.css.
function parts.drawn(span)
  if span.classes:includes("swatch") or span.classes:includes("interval") then
    local style = ""
    for name, value in pairs(span.attributes) do
      style = style .. "--" .. name .. ": " .. value .. ";"
    end
    span.attributes = { style = style }
    return span
  end
end

function parts.bold_number(caption)
  local words = caption.content
  if #words >= 4 and words[2].text == "\u{a0}" and words[4].text == ":" then
    return pandoc.Plain({ pandoc.Strong({ words[1], words[2], words[3], "." }), table.unpack(words, 5) })
  end
end

function parts.maths_font(blocks)
  local has_maths = false
  blocks:walk({ Math = function() has_maths = true end })
  if not has_maths then
    return ""
  end
  local source = "url(data:font/woff2;base64," .. quarto.base64.encode(parts.own("maths.woff2")) .. ")"
  return '@font-face{font-family:"Latin Modern Math Subset";src:' .. source .. "}"
end

--- The chart's image, if that is all that the paragraph holds.
function parts.chart_in(paragraph)
  local only = #paragraph.content == 1 and paragraph.content[1]
  return only and only.t == "Image" and only.classes:includes("chart") and only or nil
end

--- The drawing itself, as an image could not use the page's font.
function parts.frame(image)
  local alt = image.attributes["fig-alt"] or image.attributes.alt or pandoc.utils.stringify(image.caption)
  -- A list keeps its order, so that the same source gives the same bytes.
  local attributes = pandoc.Attr("", { "frame" }, { { "role", "img" }, { "aria-label", alt } })
  return pandoc.Div(pandoc.Plain(pandoc.RawInline("html", parts.read(image.src))), attributes)
end

return parts
