-- The rules. Units are tiles and seconds, and a body's place is the middle of its feet.
local level = require("level")

local RUN, GRIP, GRAVITY, JUMP, BEETLE = 8.5, 60, 52, 18, 1.6
local GRACE = 0.1 -- a jump may come this much too early or too late
local HALF_WIDTH, HEIGHT, STRIDE, NEAR, TIME = 0.3, 0.9, 1.7, 9, 90

local world = {}

--- `report` hears of each thing that happens: its name, its x, and a detail.
---@param report fun(what: string, x: number, detail: any)
---@return table
function world.new(report)
  return {
    hero = { x = 3, y = 13, vx = 0, vy = 0, heading = 1, size = 0, shield = 0, airborne = 0, asked = 1, walked = 0 },
    things = level.things(), sparks = {}, coins = 0, streak = 0, last_coin = 0, time = TIME, report = report,
  }
end

local function burst(w, thing)
  for i = 1, 10 do
    local vx, vy = math.cos(i * 0.63) * 5, math.sin(i * 0.63) * 5 - 4
    table.insert(w.sparks, { kind = thing.kind, x = thing.x, y = thing.y - 0.5, vx = vx, vy = vy, life = 0.45 })
  end
end

local function touches(mark, x, y) return level.tile(x - HALF_WIDTH, y) == mark or level.tile(x + HALF_WIDTH, y) == mark end

local function run(w, hero, direction, dt)
  hero.vx = hero.vx + math.max(-GRIP * dt, math.min(GRIP * dt, direction * RUN - hero.vx))
  hero.heading = direction ~= 0 and direction or hero.heading
  local x = hero.x + hero.vx * dt
  if touches("#", x, hero.y - 0.01) or touches("#", x, hero.y - HEIGHT) then hero.vx = 0 else hero.x = x end
  hero.walked = hero.walked + (hero.airborne == 0 and math.abs(hero.vx) * dt or 0)
  if hero.walked > STRIDE then
    hero.walked = 0
    w.report("step", hero.x, 0.4 + 0.2 * hero.size)
  end
end

local function fall(w, hero, holding, dt)
  if hero.asked < GRACE and hero.airborne < GRACE then
    hero.vy, hero.asked, hero.airborne = -JUMP, 1, GRACE
    w.report("jump", hero.x, hero.size)
  end
  hero.vy = math.min(hero.vy + GRAVITY * ((hero.vy < 0 and not holding) and 2.2 or 1) * dt, 26)
  local y = hero.y + hero.vy * dt
  local crossed = hero.vy > 0 and hero.y <= math.floor(y)
  if crossed and (touches("#", hero.x, y) or touches("=", hero.x, y)) then
    if hero.airborne > GRACE then w.report("step", hero.x, 1) end
    hero.y, hero.vy, hero.airborne = math.floor(y), 0, 0
  else
    hero.y, hero.airborne = y, hero.airborne + dt
  end
  hero.asked, hero.shield = hero.asked + dt, math.max(hero.shield - dt, 0)
end

local function crawl(beetle, dt)
  local ahead = beetle.x + beetle.heading * 0.45
  if level.tile(ahead, beetle.y - 0.5) == "#" or not level.tile(ahead, beetle.y + 0.5) then beetle.heading = -beetle.heading end
  beetle.x = beetle.x + beetle.heading * BEETLE * dt
end

-- Returns whether the thing is used up.
local function meet(w, hero, thing)
  if thing.kind == "coin" then
    w.streak = w.last_coin - w.time < 1 and w.coins > 0 and w.streak + 1 or 0
    w.coins, w.last_coin = w.coins + 1, w.time
    w.report("coin", thing.x, w.streak)
  elseif thing.kind == "berry" then
    hero.size = math.min(hero.size + 1, 2)
    w.report("grow", thing.x)
  elseif hero.vy > 0 then
    hero.vy, hero.shield = -JUMP * 0.8, math.max(hero.shield, 0.15)
    w.report("stomp", thing.x)
  else
    if hero.shield == 0 then
      w.outcome = hero.size == 0 and "lose" or nil
      hero.size, hero.shield = math.max(hero.size - 1, 0), 1.5
      w.report("hurt", thing.x)
    end
    return false
  end
  return true
end

--- Moves on by a short time. Once `w.outcome` is "win" or "lose", only the sparks do.
---@param w table
---@param direction number -1, 0 or 1
---@param holding boolean whether the jump key is down
---@param dt number
function world.step(w, direction, holding, dt)
  for i = #w.sparks, 1, -1 do
    local s = w.sparks[i]
    s.x, s.y, s.vy, s.life = s.x + s.vx * dt, s.y + s.vy * dt, s.vy + 25 * dt, s.life - dt
    if s.life <= 0 then table.remove(w.sparks, i) end
  end
  if w.outcome then return end
  local hero = w.hero
  w.time = math.max(w.time - dt, 0)
  run(w, hero, direction, dt)
  fall(w, hero, holding, dt)
  for i = #w.things, 1, -1 do
    local thing = w.things[i]
    if thing.kind == "beetle" then crawl(thing, dt) end
    if math.abs(thing.x - hero.x) < 0.65 and math.abs(thing.y - hero.y) < 0.7 and meet(w, hero, thing) then
      burst(w, table.remove(w.things, i))
    end
  end
  if hero.y > level.ROWS + 1 then w.report("splash", hero.x) end
  if hero.x >= level.flag then w.outcome = "win" elseif hero.y > level.ROWS + 1 or w.time == 0 then w.outcome = "lose" end
end

---@param w table
function world.jump(w) w.hero.asked = 0 end

--- What the music follows.
---@param w table
---@return { progress: number, size: number, enemies: number, hurry: number }
function world.mood(w)
  local enemies = 0
  for _, thing in ipairs(w.things) do
    if thing.kind == "beetle" and math.abs(thing.x - w.hero.x) < NEAR then enemies = enemies + 1 end
  end
  return { progress = math.min(w.hero.x / level.flag, 1), size = w.hero.size, enemies = enemies, hurry = w.time < 20 and 1 or 0 }
end

return world
