-- The stage. Its four parts begin where the theme's sections do.
local level = { TILE = 30, ROWS = 15 }

-- # ground, = ledge, o coin, * berry, e beetle, F flag. The rows are the lowest seven.
local PARTS = {
  { name = "meadow", surface = "grass", rows = {
    "                                                            ",
    "                         ooo                     *          ",
    "             *          =====                   ===         ",
    "            ===     ==             ooo     ===              ",
    "       ooo             e        o       o          e   e    ",
    "##################################   #######################",
    "##################################   #######################",
  } },
  { name = "cave", surface = "gravel", rows = {
    "                                                  ",
    "                    o o o                *        ",
    "         ooo       =======              ===       ",
    "               ==                ooo  =           ",
    "   o o          e  e  e  e   #            e  e  e ",
    "#########   ####################   ###############",
    "#########   ####################   ###############",
  } },
  { name = "cliffs", surface = "stone", rows = {
    "                          oo                                ",
    "                 oo      ====        *                      ",
    "          o     ====            e   ===      ooo            ",
    "         ###           ##     #####        #####      e     ",
    "    ##   ###   e  e    ##     #####   e    #####   #######  ",
    "######   ###########   ####   ##########   #####   #########",
    "######   ###########   ####   ##########   #####   #########",
  } },
  { name = "sprint", surface = "wood", rows = {
    "                                    ",
    "                                    ",
    "         o o o o o o                ",
    "        =============               ",
    "  ooo    e e e e e e e   oooo F     ",
    "####################################",
    "####################################",
  } },
}

local KINDS = { o = "coin", ["*"] = "berry", e = "beetle" }
local tiles, parts, placed = {}, {}, {}

level.columns = 0
for _, part in ipairs(PARTS) do
  for i = 1, #part.rows[1] do
    local column = level.columns
    tiles[column], parts[column], level.columns = {}, part, column + 1
    for j, text in ipairs(part.rows) do
      local row, mark = level.ROWS - #part.rows + j - 1, text:sub(i, i)
      tiles[column][row] = mark:match("[#=]")
      if KINDS[mark] then table.insert(placed, { kind = KINDS[mark], x = column + 0.5, y = row + 1 }) end
      if mark == "F" then level.flag = column + 0.5 end
    end
  end
end

--- Returns "#", "=" or nil. Places are in tiles, with y downward, and walls close both ends.
---@param x number
---@param y number
---@return string?
function level.tile(x, y)
  local column = tiles[math.floor(x)]
  if not column then return "#" end
  return column[math.floor(y)]
end

---@param x number
---@return { name: string, surface: string }
function level.part(x) return parts[math.floor(x)] or PARTS[1] end

--- Returns a fresh list of the coins, berries and beetles.
---@return table[]
function level.things()
  local things = {}
  for i, thing in ipairs(placed) do things[i] = { kind = thing.kind, x = thing.x, y = thing.y, heading = -1 } end
  return things
end

return level
