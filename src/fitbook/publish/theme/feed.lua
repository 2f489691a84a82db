-- Lets Quarto start up while the models are still being fitted. The document arrives on standard
-- input: a line with its length, then its text. The input closes once its figures are on disk.
function Pandoc(document)
  local length = tonumber(io.stdin:read("l") or "")
  if not length then
    os.exit(1)
  end
  document.blocks = quarto.utils.string_to_blocks(io.stdin:read(length))
  return document
end
