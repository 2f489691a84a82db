-- See waiting.py. Standard input closes once the body is on disk, or because the build has gone.
function Pandoc(document)
  io.stdin:read("a")
  local file = io.open("body.md", "rb") or os.exit(1)
  document.blocks = quarto.utils.string_to_blocks(file:read("a"))
  file:close()
  return document
end
