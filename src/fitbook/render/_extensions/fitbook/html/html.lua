-- Makes the page one file that stands alone. This is much quicker than Quarto's own embedding.

local specs = pandoc.List()

local function read(path)
  local file = assert(io.open(path, "rb"))
  local content = file:read("a")
  file:close()
  return content
end

local function own(name)
  return read(quarto.utils.resolve_path(name))
end

local function raw(html)
  return pandoc.RawInline("html", html)
end

local function data_uri(path)
  local kind, content = pandoc.mediabag.fetch(path)
  return "data:" .. kind .. ";base64," .. quarto.base64.encode(content)
end

function Image(image)
  if not image.classes:includes("chart") then
    image.src = data_uri(image.src)
    return image
  end
  specs:insert(read(pandoc.path.split_extension(image.src) .. ".json"))
  local attributes = {
    class = "chart", role = "img", ["aria-label"] = image.attributes["fig-alt"], ["data-spec"] = tostring(#specs - 1),
  }
  return pandoc.Span(raw(read(image.src)), attributes)
end

function Meta(meta)
  meta.style = raw(own("fonts.css") .. own("page.css"))
  if meta.logo then
    meta["logo-data"] = raw(data_uri(pandoc.utils.stringify(meta.logo)))
  end
  if #specs > 0 then
    meta.scripts = raw(
      '<script id="vega" type="text/plain">' .. own("vega.txt") .. "</script>"
        .. '<script id="charts" type="application/json">[' .. table.concat(specs, ",") .. "]</script>"
        .. "<script>" .. own("page.js") .. "</script>"
    )
  end
  return meta
end
