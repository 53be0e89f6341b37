-- Runs the commands of driver_test.go on the Lua SDK.
local audio = require("burble").connect({ name = "scenario", lease = 60 })
local instances, numbers = {}, {}

local function keep(instance)
  table.insert(instances, instance)
  numbers[instance] = #instances
end

local function params(name, value) return name and { [name] = value } end

local commands = {
  start = function(event, ...) keep(audio:start(event, params(...))) end,
  play = function(event, ...) audio:play(event, params(...)) end,
  play_at = function(when, event, ...) audio:play_at(when, event, params(...)) end,
  listener = function() keep(audio:listener()) end,
  bus = function(name) keep(audio:bus(name)) end,
  alive = function(i) print(instances[i]:alive()) end,
  connected = function() print(audio:connected()) end,
  clock = function(i)
    local c = (instances[i] or audio):clock()
    if c then print(c.bar, c.beat, c.phase, c.tempo, c.beats_per_bar, c.section, c.paused) end
  end,
  update = function()
    for _, n in ipairs(audio:update()) do
      print(n.type, numbers[n.instance] or 0, (n.heard or 0) - audio:now(), n.forecast or false,
        n.name or "", n.reason or "", n.tag or "", n.message or "", unpack(n.args))
    end
  end,
}

local function run(verb, first, ...)
  if commands[verb] then
    commands[verb](first, ...)
  elseif audio[verb] then
    audio[verb](audio, first, ...)
  else
    instances[first][verb](instances[first], ...)
  end
end

for line in io.lines() do
  local words = {}
  for word in line:gmatch("[^\t]+") do table.insert(words, tonumber(word) or word) end
  run(unpack(words))
  print(".")
  io.flush()
end
audio:close()
