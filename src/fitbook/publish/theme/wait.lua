-- Holds Typst back until the figures are on disk. See feed.lua.
function Pandoc()
  io.stdin:read("a")
end
