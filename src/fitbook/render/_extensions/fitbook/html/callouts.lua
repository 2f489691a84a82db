-- Without Bootstrap, Quarto would write each callout as a quotation, and forget its type.

local callout_title = dofile(quarto.utils.resolve_path("../callout_title.lua"))
local joined = dofile(quarto.utils.resolve_path("../joined.lua"))

local function html(text)
  return pandoc.RawInline("html", text)
end

function Callout(callout)
  local title, content = callout_title(callout), quarto.utils.as_blocks(callout.content)
  local blocks = joined({ pandoc.Div(pandoc.Plain(title), { class = "box-title" }) }, content)
  if callout.collapse ~= nil then
    local details = tostring(callout.collapse) == "true" and "<details>" or "<details open>"
    local summary = joined({ html(details .. '<summary class="box-title">') }, title, { html("</summary>") })
    blocks = joined({ pandoc.Plain(summary) }, content, { pandoc.RawBlock("html", "</details>") })
  end
  return pandoc.Div(blocks, pandoc.Attr(callout.attr.identifier, { "box", "box-" .. callout.type }))
end
