-- A callout's own title, or else its type.
return function(callout)
  local title = quarto.utils.as_inlines(callout.title or {})
  return #title > 0 and title or pandoc.Inlines((callout.type:gsub("^.", string.upper)))
end
