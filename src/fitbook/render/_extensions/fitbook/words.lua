-- Each of Quarto's many filters visits every word and space. Plain text as one element is quicker.
local function joined(element)
  local words = {}
  for index, inline in ipairs(element.content) do
    local kind = inline.t
    if kind ~= "Str" and kind ~= "Space" then
      return nil
    end
    words[index] = kind == "Str" and inline.text or " "
  end
  local text = table.concat(words)
  if #words > 1 and not text:find("{", 1, true) then -- Quarto reads labels and attributes by the word.
    element.content = { pandoc.Str(text) }
    return element
  end
end

return { { Para = joined, Plain = joined, Span = joined } }
