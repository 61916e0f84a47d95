-- Fills stackstep's regions:  pandoc --lua-filter pandoc.lua page.md
-- Pandoc has parsed the page by now, so its markers and c fences are set out as a page of their
-- own, which goes through `stackstep filter`.

local source = PANDOC_STATE.input_files[1] or "stdin"
local OPENING, BEGIN, CLOSING = "^<!%-%-%s*stackstep[%s%-]", "^<!%-%-%s*stackstep:begin", "^<!%-%-%s*/stackstep"

local IS_TEX = FORMAT == "latex" or FORMAT == "beamer"

-- LaTeX shows no HTML, so there a picture becomes TikZ, and a stepper the steps as text.
local function marker_text(element)
  local text = element.text:gsub("%s+$", "")
  if not IS_TEX then
    return text
  end
  return (text:gsub("(%s[Ff][Oo][Rr][Mm][Aa][Tt]%s*=%s*[\"']?)(%a+)", function(attribute, format)
    format = ({ svg = "tikz", html = "md" })[format:lower()] or format
    return (format == "tikz" and " ascii=false" or "") .. attribute .. format
  end))
end

local function is_marker(element, pattern)
  local raw = element and (element.t == "RawBlock" or element.t == "RawInline")
  return raw and element.format == "html" and element.text:match(pattern) ~= nil
end

-- Drops what `stackstep update` stored after each marker.
local function drop_stored(elements)
  local kept, held = pandoc.List(), nil
  for _, element in ipairs(elements) do
    if is_marker(element, CLOSING) then
      held = nil
    elseif is_marker(element, OPENING) then
      kept:extend(held or {})
      kept:insert(element)
      held = pandoc.List()
    else
      (held or kept):insert(element)
    end
  end
  kept:extend(held or {})
  for _, element in ipairs(kept) do
    if is_marker(element, BEGIN) then
      error(source .. ": a stackstep:begin has no closing line", 0)
    end
  end
  return kept
end

local function count_lines(text)
  return select(2, text:gsub("\n", ""))
end

-- Each piece goes on the line that it has in the file, so that errors name the right one.
local function outline(document)
  local file = io.open(source)
  local original, text, position = file and file:read("a") or "", "", 1
  local function add(piece, needle)
    position = original:find(needle, position, true) or position
    local gap = count_lines(original:sub(1, position)) - count_lines(text)
    text = text .. string.rep("\n", math.max(gap, text == "" and 0 or 1)) .. piece
  end
  local function add_marker(element)
    if is_marker(element, OPENING) then
      add((element.t == "RawInline" and "value " or "") .. marker_text(element), element.text:sub(1, -4))
    end
  end
  local function add_fence(block)
    if (block.classes[1] or ""):lower() == "c" then
      local start = original:find(block.text:match("[^\n]*"), position, true)
      position = start and #original:sub(1, start):gsub("\r?\n[^\n]*$", "") or position
      add("~~~~~~~~~~c\n" .. block.text .. "\n~~~~~~~~~~", "")
    end
  end
  document:walk({ traverse = "topdown", RawBlock = add_marker, RawInline = add_marker, CodeBlock = add_fence })
  return text .. "\n"
end

local function fill(text)
  local arguments = pandoc.List({ "filter", "--source", source })
  if IS_TEX then
    arguments:extend({ "--ascii", "--width", "65" }) -- LaTeX's fonts have no box characters
  end
  return pandoc.pipe(os.getenv("STACKSTEP") or "stackstep", arguments, text)
end

local function load_tikz(meta)
  local own = meta["header-includes"]
  local all = pandoc.utils.type(own) == "List" and own or pandoc.List({ own })
  all:insert(pandoc.MetaBlocks({ pandoc.RawBlock("latex", "\\usepackage{tikz}") }))
  meta["header-includes"] = all
end

function Pandoc(document)
  document = document:walk({ Blocks = drop_stored, Inlines = drop_stored })
  local filled, position = fill(outline(document)), 1
  local function replace(element)
    if not is_marker(element, OPENING) then
      return nil
    end
    local _, marker_end = filled:find(marker_text(element), position, true)
    position = filled:find("<!-- /stackstep sum=", marker_end, true)
    local body = filled:sub(marker_end + 1, position - 1):gsub("<!%-%- [^\n]- %-%->", function(comment)
      return (comment:find("stackstep:") or comment:find("raw %%}")) and "" or comment
    end)
    local blocks = pandoc.read(body, "gfm+raw_attribute").blocks
    return element.t == "RawInline" and pandoc.utils.blocks_to_inlines(blocks) or blocks, false
  end
  if filled:find("\\begin{tikzpicture}", 1, true) and IS_TEX then
    load_tikz(document.meta)
  end
  return document:walk({ traverse = "topdown", RawBlock = replace, RawInline = replace })
end
