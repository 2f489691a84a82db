-- Expands the macros that a lesson defines within its maths, and marks each formula that no format
-- could set with a span of class "broken-maths".

local definitions = ""

local function defines(tex)
  return tex:find("\\r?e?newcommand") or tex:find("\\def\\") or tex:find("\\DeclareMathOperator")
end

local function expanded(tex)
  local ok, document = pcall(pandoc.read, definitions .. "\n\n\\[" .. tex .. "\\]", "latex")
  if ok then
    document:walk({ Math = function(formula) tex = formula.text end })
  end
  return tex
end

local function as_mathml(tex)
  local formula = pandoc.Plain(pandoc.Math("DisplayMath", tex))
  return pandoc.write(pandoc.Pandoc(formula), "html", { html_math_method = "mathml" })
end

function Math(formula)
  local written = formula.text
  local tex = written:gsub("\\tag{([^{}]*)}", "\\qquad\\text{(%1)}"):gsub("\\textcolor", "\\color")
  tex = definitions == "" and tex or expanded(tex)
  local mathml = as_mathml(tex)
  if not mathml:find("<math") then
    return pandoc.Span(pandoc.Code(written), { class = "broken-maths" })
  end
  if defines(written) and mathml:find("<semantics><mrow></mrow>", 1, true) then
    definitions = definitions .. written .. "\n"
    return {}
  end
  return pandoc.Math(formula.mathtype, tex)
end
