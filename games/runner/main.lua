-- Puddle Jumper: a platformer whose music follows the play. Progress picks the section, the hero's size
-- the bass, and the enemies nearby the drums.
package.path = love.filesystem.getSource() .. "/../../sdk/lua/?.lua;" .. package.path

local level = require("level")
local picture = require("picture")
local sound = require("sound")
local world = require("world")

local STEP = 1 / 120 -- seconds
local JUMP_KEYS = { space = true, up = true, w = true }

local screen = "title" -- or play, pause, win or lose
local w = world.new(sound.report)
local camera, owed = picture.SPAN / 2, 0

local function banner()
  return ({
    title = { "Puddle Jumper", "Arrows run, space jumps, P pauses, Esc quits.\nEat berries and land on beetles.\nPress Enter." },
    pause = { "Paused", "Press P to go on." },
    win = { "Home and dry!", ("%d coins, with %d seconds to spare.\nPress Enter to run again."):format(w.coins, w.time) },
    lose = { w.time == 0 and "Out of time" or "Croaked", "Press Enter to try again." },
  })[screen]
end

function love.keypressed(key)
  if key == "escape" then
    love.event.quit()
  elseif screen == "play" and JUMP_KEYS[key] then
    world.jump(w)
  elseif key == "p" and (screen == "play" or screen == "pause") then
    screen = screen == "play" and "pause" or "play"
    sound.pause(screen == "pause")
  elseif key == "return" and screen ~= "play" and screen ~= "pause" then
    screen, w, camera = "play", world.new(sound.report), picture.SPAN / 2
    sound.begin()
  end
end

local function advance(dt)
  local down = love.keyboard.isDown
  local direction = (down("right", "d") and 1 or 0) - (down("left", "a") and 1 or 0)
  owed = owed + dt
  while owed >= STEP do
    world.step(w, direction, down("space", "up", "w"), STEP)
    owed = owed - STEP
  end
  local goal = math.max(picture.SPAN / 2, math.min(w.hero.x + 3, level.columns - picture.SPAN / 2))
  camera = camera + (goal - camera) * (1 - math.exp(-8 * dt))
end

function love.update(dt)
  if screen ~= "title" and screen ~= "pause" then advance(math.min(dt, 0.1)) end
  if screen == "play" then
    sound.follow(world.mood(w), w.hero.x, camera)
    if w.outcome then
      screen = w.outcome
      sound.finish(w.outcome)
    end
  end
  sound.update()
end

function love.draw()
  local audio = sound.audio
  picture.draw({
    world = w, mood = world.mood(w), camera = camera, banner = banner(),
    clock = audio:clock(), connected = audio:connected() or audio:now() < 1,
  })
end

function love.quit() sound.audio:close() end
