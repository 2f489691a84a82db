-- Several lists as one. Pandoc's own `..` takes only lists of one kind.
return function(...)
  local result = pandoc.List()
  for _, list in ipairs({ ... }) do
    result:extend(list)
  end
  return result
end
