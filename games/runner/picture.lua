-- Draws the game, from shapes alone. What bounces, bounces on the music's beat.
local level = require("level")

local g = love.graphics
local WIDTH, HEIGHT, TILE = 800, 450, level.TILE
local PALETTES = { -- sky, far hills, near hills, earth, turf
  meadow = { 0xa8def0, 0x8cc9c0, 0x6fb58f, 0x7a5641, 0x7ed35f },
  cave = { 0x241f3d, 0x322a52, 0x43366b, 0x1b1730, 0x8f7bd8 },
  cliffs = { 0xf7c9a0, 0xe3a08f, 0xb87884, 0x5c4660, 0xf2e3cf },
  sprint = { 0x3d3a78, 0x6b4a8f, 0xa85a8c, 0x4a2c38, 0xf0b05a },
}
local COLOURS = { coin = 0xffd84a, berry = 0xf2487a, beetle = 0xd9482b }
local WHITE, INK, FROG = 0xffffff, 0x1c1a2e, 0x2fbf71
local small, large = g.newFont(15), g.newFont(44)

local picture = { SPAN = WIDTH / TILE }

local function channels(hex) return math.floor(hex / 65536) / 255, math.floor(hex / 256) % 256 / 255, hex % 256 / 255 end

local function paint(hex, alpha)
  local red, green, blue = channels(hex)
  g.setColor(red, green, blue, alpha or 1)
end

-- Paints with the mean of the palettes around x, so that one part fades into the next.
local function paint_around(x, index)
  local red, green, blue = 0, 0, 0
  for i = 1, 40 do
    local a, b, c = channels(PALETTES[level.part(x + (i - 20) / 5).name][index])
    red, green, blue = red + a / 40, green + b / 40, blue + c / 40
  end
  g.setColor(red, green, blue)
end

local function backdrop(camera, pulse)
  paint_around(camera, 1)
  g.rectangle("fill", 0, 0, WIDTH, HEIGHT)
  paint(WHITE, 0.18)
  g.circle("fill", 705, 110, 46 + 9 * pulse)
  paint(0xfff6d8, 0.9)
  g.circle("fill", 705, 110, 36)
  for layer = 1, 2 do
    paint_around(camera, layer + 1)
    local function ridge(x)
      local along = (x + camera * TILE * 0.2 * layer) / 130 + layer * 4
      return 170 + 65 * layer + 34 * math.sin(along) + 15 * math.sin(along * 2.3)
    end
    for x = 0, WIDTH - 10, 10 do g.polygon("fill", x, ridge(x), x + 10, ridge(x + 10), x + 10, HEIGHT, x, HEIGHT) end
  end
  paint(0x3f8fd9)
  g.rectangle("fill", 0, HEIGHT - 26 - 4 * pulse, WIDTH, 30)
end

local function ground(left)
  for x = math.max(math.floor(left), 0), left + picture.SPAN do
    local palette = PALETTES[level.part(x).name]
    for y = 0, level.ROWS - 1 do
      local tile = level.tile(x, y)
      if tile then
        paint(palette[4])
        g.rectangle("fill", x, y, 1, tile == "#" and 1 or 0.4)
        paint(palette[5], level.tile(x, y - 1) == "#" and 0.15 or 1)
        if level.tile(x, y - 1) == "#" then g.circle("fill", x + 0.2 + x * y % 7 / 10, y + 0.4, 0.1, 8)
        else g.rectangle("fill", x, y, 1, 0.22) end
      end
    end
  end
end

local function blob(hex, x, y, across, up)
  paint(hex)
  g.ellipse("fill", x, y, across, up or across, 20)
end

local function thing(t, pulse)
  if t.kind == "beetle" then
    for leg = -1, 1 do blob(INK, t.x + leg * 0.26, t.y - 0.08, 0.07, 0.1) end
    blob(INK, t.x + t.heading * 0.4, t.y - 0.28, 0.19)
    blob(WHITE, t.x + t.heading * 0.47, t.y - 0.33, 0.06)
    blob(COLOURS.beetle, t.x, t.y - 0.38 - 0.08 * pulse, 0.42, 0.28 + 0.08 * pulse)
    for spot = -1, 1 do blob(INK, t.x + spot * 0.2, t.y - 0.4 - 0.1 * pulse + 0.08 * math.abs(spot), 0.06) end
  else
    local radius = (t.kind == "coin" and 0.22 or 0.32) + 0.06 * pulse
    blob(COLOURS[t.kind], t.x, t.y - 0.5, radius)
    blob(WHITE, t.x - radius / 3, t.y - 0.5 - radius / 3, radius / 4)
    if t.kind == "berry" then blob(FROG, t.x + 0.1, t.y - 0.5 - radius, 0.2, 0.09) end
  end
end

local function frog(hero, pulse)
  if hero.shield > 0.15 and hero.shield % 0.2 < 0.08 then return end
  local size, stretch = 1 + 0.3 * hero.size, 1 + math.min(math.abs(hero.vy) / 70, 0.25) - 0.08 * pulse
  g.push()
  g.translate(hero.x, hero.y)
  g.scale(hero.heading * size / stretch, size * stretch)
  blob(INK, 0, -0.42, 0.49, 0.43)
  blob(FROG, 0, -0.42, 0.44, 0.38)
  blob(0xe6f7c8, 0.1, -0.28, 0.26, 0.18)
  for side = -1, 1, 2 do
    blob(0x17804a, side * (0.24 + 0.1 * math.sin(hero.x * 3.7)), -0.06, 0.18, 0.09)
    blob(INK, 0.1 + side * 0.18, -0.8, 0.19)
    blob(WHITE, 0.1 + side * 0.18, -0.8, 0.15)
    blob(INK, 0.16 + side * 0.18, -0.8, 0.07)
  end
  g.pop()
end

local function meters(w, mood, clock)
  paint(INK, 0.65)
  g.rectangle("fill", 0, 0, WIDTH, 34)
  paint(WHITE)
  g.print(("coins %d    time %d"):format(w.coins, math.ceil(w.time)), small, 12, 8)
  local gauges = {
    { clock and clock.section or "section", mood.progress }, { "bass", (mood.size + 1) / 3 }, { "drums", math.min(mood.enemies / 5, 1) },
  }
  for i, gauge in ipairs(gauges) do
    local x = 160 + i * 160
    paint(WHITE)
    g.printf(gauge[1], small, x - 88, 8, 80, "right")
    paint(WHITE, 0.25)
    g.rectangle("fill", x, 13, 70, 8)
    paint(COLOURS.coin)
    g.rectangle("fill", x, 13, 70 * gauge[2], 8)
  end
  for beat = 0, clock and clock.beats_per_bar - 1 or -1 do
    paint(WHITE, beat == clock.beat and 1 or 0.25)
    g.circle("fill", 736 + beat * 16, 17, 5)
  end
end

---@param scene { world: table, mood: table, camera: number, clock: table?, connected: boolean, banner: string[]? }
function picture.draw(scene)
  local w, clock, left = scene.world, scene.clock, scene.camera - picture.SPAN / 2
  local pulse = clock and (1 - clock.phase) ^ 3 or 0
  local scale = math.min(g.getWidth() / WIDTH, g.getHeight() / HEIGHT)
  local x, y = (g.getWidth() - WIDTH * scale) / 2, (g.getHeight() - HEIGHT * scale) / 2
  g.setScissor(x, y, WIDTH * scale, HEIGHT * scale)
  g.translate(x, y)
  g.scale(scale)
  backdrop(scene.camera, pulse)

  g.push()
  g.translate(-math.floor(left * TILE), 0)
  g.scale(TILE)
  ground(left)
  paint(WHITE)
  g.rectangle("fill", level.flag, 8, 0.14, 5)
  paint(COLOURS.berry)
  g.polygon("fill", level.flag + 0.14, 8, level.flag + 1.7 + 0.3 * pulse, 8.6, level.flag + 0.14, 9.2)
  for _, t in ipairs(w.things) do
    if math.abs(t.x - scene.camera) < picture.SPAN then thing(t, pulse) end
  end
  frog(w.hero, pulse)
  for _, spark in ipairs(w.sparks) do blob(COLOURS[spark.kind], spark.x, spark.y, spark.life / 3) end
  g.pop()

  meters(w, scene.mood, clock)
  if not scene.connected then
    paint(INK, 0.65)
    g.rectangle("fill", 0, HEIGHT - 28, WIDTH, 28)
    paint(WHITE)
    g.printf("No sound: start  burble serve patches/examples/platformer", small, 0, HEIGHT - 23, WIDTH, "center")
  end
  if scene.banner then
    paint(INK, 0.78)
    g.rectangle("fill", 170, 80, 460, 155, 14)
    paint(COLOURS.coin)
    g.printf(scene.banner[1], large, 170, 98, 460, "center")
    paint(WHITE)
    g.printf(scene.banner[2], small, 170, 165, 460, "center")
  end
  g.setScissor()
end

return picture
