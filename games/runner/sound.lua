-- All that the game says to Burble.
local level = require("level")

local audio = require("burble").connect({ name = "runner" })
local theme, wind
local told = {} -- the theme's params, as last set

local sound = { audio = audio }

local EFFECTS = {
  step = function(x, force) return "footstep", { surface = level.part(x).surface, force = force, gain = "-9dB" } end,
  jump = function(_, size) return "jump", { pitch = 260 - 60 * size } end,
  coin = function(_, streak) return "pickup", { pitch = "C6", streak = math.min(streak, 7) } end,
  stomp = function() return "impact", { material = "plastic", size = 0.7, force = 0.8 } end,
  hurt = function() return "menu_error", {} end,
  splash = function() return "footstep", { surface = "water", force = 1 } end,
}

--- Plays what happened at a place along the stage.
---@param what string
---@param x number
---@param detail any
function sound.report(what, x, detail)
  if what == "grow" then return audio:play_at("1/8", "menu_select", { pitch = "F5" }) end -- in time with the theme
  local event, params = EFFECTS[what](x, detail)
  params.x, params.z = x, -8
  audio:play(event, params)
end

function sound.begin()
  if theme then theme:stop() end
  theme, told = audio:start("theme"), {}
  wind = wind or audio:start("wind", { speed = 3, gain = "-9dB" })
end

---@param mood table<string, number>
---@param x number where the hero is
---@param camera number the middle of the picture
function sound.follow(mood, x, camera)
  for name, value in pairs(mood) do
    if told[name] ~= value then theme:set(name, value) end
  end
  told = mood
  wind:set("speed", level.part(x).name == "cliffs" and 14 or 3)
  audio:listener():move(camera, 0)
end

---@param outcome "win"|"lose"
function sound.finish(outcome) theme:send(outcome) end

---@param paused boolean
function sound.pause(paused)
  if paused then theme:pause() else theme:resume() end
  audio:play(paused and "menu_back" or "menu_move")
end

function sound.update()
  for _, note in ipairs(audio:update()) do
    if note.type == "error" then io.stderr:write("burble: ", note.message, "\n") end
  end
end

return sound
