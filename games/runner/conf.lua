function love.conf(t)
  t.version, t.identity = "11.4", "burble-runner"
  t.window.title, t.window.width, t.window.height, t.window.resizable = "Puddle Jumper", 800, 450, true
  t.modules.audio, t.modules.sound, t.modules.physics, t.modules.video = false, false, false, false -- Burble makes the sound
end
