-- Edits a project with the keys that docs/editors.md gives, and fails at the first thing that is not as it says.
local function await(what, done)
  assert(vim.wait(20000, done, 10), what .. " never came: " .. vim.inspect({ vim.fn.getline(1, "$"), vim.diagnostic.get() }))
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(keys, true, false, true), "tx", false)
end

local function open(name, word)
  vim.cmd("buffer " .. vim.fn.bufadd(name))
  assert(vim.fn.search(word, "cw") > 0, word .. " is not in " .. name)
end

local function problems(name)
  return vim.diagnostic.get(vim.fn.bufadd(name))
end

local function underlined(problem)
  return vim.fn.getline(problem.lnum + 1):sub(problem.col + 1, problem.end_col)
end

local function errors()
  open("sfx/zap é.burble", "saw")
  await("the error", function() return #vim.diagnostic.get(0) == 1 end)
  local problem = vim.diagnostic.get(0)[1]
  assert(underlined(problem) == "20ms" and problem.message:find("must be a frequency.*hint: write it in Hz"), vim.inspect(problem))
  press("/20ms<CR>ciw2kHz<Esc>")
  await("the mending", function() return #vim.diagnostic.get() == 0 end)

  open("mixer.burble", "sfx")
  press("ciwfx<Esc>")
  await("the error in the other file", function() return #problems("sfx/zap é.burble") == 1 end)
  press("u")
  await("its end", function() return #vim.diagnostic.get() == 0 end)

  vim.fn.writefile({ "bus sfx" }, "twice.burble")
  await("the error in a file that is not open", function() return #problems("twice.burble") == 1 end)
  vim.fn.delete("twice.burble")
  await("its end", function() return #vim.diagnostic.get() == 0 end)
end

local function hover()
  open("sfx/zap é.burble", "soften")
  press("K")
  await("the help", function() return #vim.api.nvim_list_wins() == 2 end)
  local window = vim.api.nvim_list_wins()[2]
  local shown = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), "\n")
  assert(shown:find("soften(in, tone: 900Hz)", 1, true) and shown:find("Takes the edge off."), shown)
  vim.api.nvim_win_close(window, true)
end

local function definitions()
  for word, file in pairs({ soften = "mixer.burble", laser = "laser.burble" }) do
    open("sfx/zap é.burble", word)
    press("gd")
    await(file, function() return vim.fn.expand("%:t") == file end)
    assert(vim.fn.getline("."):sub(vim.fn.col(".")):find("^" .. word), vim.fn.getline("."))
    assert(vim.bo.readonly == (word == "laser"))
  end
end

local function formatting()
  open("sfx/zap é.burble", "saw")
  press("gQ")
  vim.cmd("write")
end

-- The menu comes only while Neovim waits for a key, so this step is last, and goes on from a timer.
local function completion(finish)
  open("sfx/zap é.burble", "soften")
  vim.api.nvim_input("A.highp<C-x><C-o>")
  vim.fn.timer_start(10, function()
    if vim.fn.getline("."):find("soften%(%)%.highpass$") then
      finish()
    end
  end, { ["repeat"] = -1 })
end

vim.o.hidden = true
vim.schedule(function()
  local ok, fault = pcall(function()
    errors()
    hover()
    definitions()
    formatting()
    completion(function()
      io.stdout:write("all done\n")
      vim.cmd("qall!")
    end)
  end)
  if not ok then
    io.stdout:write(fault, "\n")
    vim.cmd("cquit")
  end
end)
