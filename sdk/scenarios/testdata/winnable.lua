-- Searches the runner's stage for a way to the flag, and prints the most progress and enemies on that way.
package.path = "../../games/runner/?.lua;" .. package.path
local world = require("world")

local function copy(value)
  if type(value) ~= "table" then return value end
  local twin = {}
  for key, field in pairs(value) do twin[key] = copy(field) end
  return twin
end

local seen = {}
local function search(w)
  local hero = w.hero
  local place = ("%.1f %.1f %.0f %d"):format(hero.x, hero.y, hero.vy, hero.size)
  if w.outcome or seen[place] then return w.outcome == "win" and w end
  seen[place] = true
  for jumps = 0, hero.airborne == 0 and 1 or 0 do
    local after = copy(w)
    if jumps == 1 then world.jump(after) end
    for _ = 1, 16 do world.step(after, 1, true, 1 / 120) end -- a choice every 133 ms, as a person could make
    for name, value in pairs(world.mood(after)) do after.most[name] = math.max(after.most[name] or 0, value) end
    local won = search(after)
    if won then return won end
  end
end

local start = world.new(function() end)
start.most = {}
local most = assert(search(start), "there is no way to the flag").most
print(most.progress, most.enemies)
