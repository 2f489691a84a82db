-- Without Bootstrap, Quarto would write each callout as a quotation, and forget its type.

function Callout(callout)
  local name = callout.type:sub(1, 1):upper() .. callout.type:sub(2)
  local title = quarto.utils.as_inlines(callout.title or {})
  if callout.order then
    local number = name .. "\u{a0}" .. callout.order.order
    title = pandoc.Inlines(#title > 0 and number .. ". " or number) .. title
  elseif #title == 0 then
    title = pandoc.Inlines(name)
  end
  local blocks = pandoc.Blocks({ pandoc.Div(pandoc.Plain(title), { class = "box-title" }) })
  blocks:extend(quarto.utils.as_blocks(callout.content))
  return pandoc.Div(blocks, pandoc.Attr(callout.attr.identifier, { "box", "box-" .. callout.type }))
end
