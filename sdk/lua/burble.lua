-- Burble's client for LÖVE, and for LuaJIT with LuaSocket. The manual is docs/sdks.md.
--
--   local audio = require("burble").connect()
--   local car = audio:start("car", { rpm = 900 })
--   function love.update()
--     car:move(x, y)
--     for _, note in ipairs(audio:update()) do print(note.type) end
--   end

local ffi = require("ffi")
local socket = require("socket")

local PACKET_BYTES = 1300 -- of messages in a packet, which then fits an Ethernet frame
local MESSAGE_BYTES = 8000
local BACKLOG = 4096 -- packets that the daemon has not confirmed
local PACKETS_AN_UPDATE = 1024 -- that are read
-- In seconds.
local FIRST_WAIT, TIMEOUT, HELLO_INTERVAL, SYNC_INTERVAL, LONGEST_FRAME = 1, 3, 0.1, 0.01, 0.25

local love = rawget(_G, "love")
local read_time = love and love.timer and love.timer.getTime or socket.gettime

---@alias burble.Value number|string|boolean
---@alias burble.Params table<string, burble.Value>

-- Open Sound Control ---------------------------------------------------------------------------------

local cell = ffi.new("union { int32_t i; int64_t h; float f; double d; }")
local SIZES = { i = 4, f = 4, h = 8, d = 8 }
local BUNDLE = "#bundle\0\0\0\0\0\0\0\0\1"
local to_network = ffi.abi("le") and string.reverse or tostring

local function pack(tag, number)
  cell[tag] = number
  return to_network(ffi.string(cell, SIZES[tag]))
end

local function pack_text(text)
  local zero = text:find("\0", 1, true)
  text = zero and text:sub(1, zero - 1) or text
  return text .. ("\0"):rep(4 - #text % 4)
end

-- Returns a message as an element of a bundle.
local function encode(verb, ...)
  local tags, data = ",", ""
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    local kind = type(value)
    if kind == "string" then
      tags, data = tags .. "s", data .. pack_text(value)
    elseif kind == "number" then
      tags, data = tags .. "d", data .. pack("d", value)
    elseif kind == "boolean" then
      tags = tags .. (value and "T" or "F")
    else
      error(("burble: %s takes numbers, strings and booleans, not a %s"):format(verb, kind), 0)
    end
  end
  local message = pack_text("/burble/" .. verb) .. pack_text(tags) .. data
  return pack("i", #message) .. message
end

-- These raise an error on a malformed packet. Each also returns where the next thing starts.
local function read(packet, at, tag)
  if tag == "s" then
    local length = packet:find("\0", at, true) - at
    return packet:sub(at, at + length - 1), at + length + 4 - length % 4
  end
  local size = SIZES[tag]
  assert(at + size - 1 <= #packet)
  ffi.copy(cell, to_network(packet:sub(at, at + size - 1)), size)
  return tonumber(cell[tag]), at + size
end

local function decode(packet, at)
  local message, address, tags = {}
  address, at = read(packet, at, "s")
  tags, at = read(packet, at, "s")
  for i = 2, #tags do
    message[i - 1], at = read(packet, at, tags:sub(i, i))
  end
  message.type = address:sub(#"/burble/" + 1)
  return message, at
end

-- Notifications --------------------------------------------------------------------------------------

local HEADER = "id frame heard event child "
local POSITION = "bar beat section section_bar tempo beats_per_bar beat_unit piece foreign "
local TIMED = "tag ticket verb command "
local OUTLOOK = "forecast withdrawn due "
local FIELDS = {
  ended = HEADER .. "reason",
  dropped = HEADER .. "reason " .. TIMED,
  output = HEADER .. "reason message",
  emit = HEADER .. "name",
  error = "message " .. HEADER,
  beat = HEADER .. POSITION .. OUTLOOK,
  section = HEADER .. "name " .. POSITION .. OUTLOOK,
  scheduled = HEADER .. TIMED .. OUTLOOK,
  cue = HEADER .. "tag ticket",
  ["position/piece"] = HEADER .. POSITION .. "fraction next key paused leads",
}
local FLAGS = { child = true, foreign = true, forecast = true, withdrawn = true, paused = true, leads = true }

---@class burble.Notification The fields are those of docs/protocols.md.
---@field type string
---@field instance burble.Instance?
---@field heard number? when, on the clock of `now`
---@field args burble.Value[] those of an emit, or what follows the fields that this file knows

---@return burble.Notification
local function name_fields(message)
  local note, count = { type = message.type }, 0
  for field in (FIELDS[message.type] or HEADER):gmatch("%S+") do
    count = count + 1
    note[field] = message[count]
    if FLAGS[field] then note[field] = message[count] == 1 end
  end
  note.args = { unpack(message, count + 1) }
  return note
end

---@class burble.Clock What is being heard now.
---@field bar integer from 0
---@field beat integer of the bar, from 0
---@field phase number of the beat, from 0 up to 1
---@field tempo number
---@field beats_per_bar integer
---@field section string
---@field paused boolean

---@return burble.Clock?
local function clock_of(piece, now)
  if not piece then return nil end
  local beats = piece.bar * piece.beats_per_bar + piece.beat + piece.fraction
  if not piece.paused then beats = math.max(beats + (now - piece.heard) * piece.tempo * piece.beat_unit / 240, 0) end
  return {
    bar = math.floor(beats / piece.beats_per_bar), beat = math.floor(beats) % piece.beats_per_bar, phase = beats % 1,
    tempo = piece.tempo, beats_per_bar = piece.beats_per_bar, section = piece.section, paused = piece.paused,
  }
end

-- The link, which docs/protocols.md calls a reliable session -----------------------------------------

local function notify(client, note)
  note.args = note.args or {}
  table.insert(client._notes, note)
end

local function seal(client, more)
  if client._open_bytes == 0 then return end
  client._packets[client._sealed] = { body = table.concat(client._open), more = more }
  client._sealed, client._open, client._open_bytes = client._sealed + 1, {}, 0
end

-- Adds a message to this frame's batch, if there is or may soon be a daemon.
local function append(client, element)
  if #element > MESSAGE_BYTES then
    notify(client, { type = "error", message = "a message is too long: the limit is 8000 bytes" })
  elseif client._key or client._waiting then
    if client._open_bytes + #element > PACKET_BYTES then seal(client, true) end
    table.insert(client._open, element)
    client._open_bytes = client._open_bytes + #element
  end
end

local function post(client, verb, ...) append(client, encode(verb, ...)) end

local function transmit(client, elements)
  if client._socket then client._socket:send(BUNDLE .. elements) end
end

local function transmit_packet(client, serial)
  local packet = client._packets[serial]
  if packet then transmit(client, encode("batch", client._key, serial, packet.more) .. packet.body) end
end

local function flush(client)
  seal(client, false)
  while client._key and client._sent < client._sealed do
    transmit_packet(client, client._sent)
    client._sent = client._sent + 1
  end
end

local function drop_cues(client)
  for _, tag in ipairs(client._cues) do
    notify(client, { type = "dropped", reason = "disconnected", tag = tag, verb = "cue" })
  end
  client._cues = {}
end

local function settle_cue(client, tag)
  for i, waiting in ipairs(client._cues) do
    if waiting == tag then return table.remove(client._cues, i) end
  end
end

-- Gives up the session and all that was on its way. The next hello opens another.
local function reset(client)
  if client._key then notify(client, { type = "disconnected" }) end
  client._key, client._waiting, client._attempt = nil, false, client._attempt + 1
  client._packets, client._open, client._open_bytes = {}, {}, 0
  client._confirmed, client._sent, client._sealed, client._received = 0, 0, 0, 0
  client._leader = nil
  drop_cues(client)
  for _, instance in pairs(client._instances) do instance._piece = nil end
end

local function flatten(params)
  local list = {}
  for name, value in pairs(params or {}) do
    list[#list + 1] = name
    list[#list + 1] = value
  end
  return unpack(list)
end

local function restore(client)
  local instances = {}
  for _, instance in pairs(client._instances) do table.insert(instances, instance) end
  table.sort(instances, function(a, b) return a._order < b._order end)
  for _, instance in ipairs(instances) do
    post(client, "restore", instance._id, instance._event, flatten(instance._params))
    if instance._pause then post(client, instance._pause, instance._id) end
  end
  if client._forecast then post(client, "forecast", client._forecast) end
end

local function take_note(client, message)
  local note = name_fields(message)
  local instance = client._instances[note.id] or client._stopping[note.id]
  if note.type == "cue" or note.type == "dropped" and note.verb == "cue" then settle_cue(client, note.tag) end
  if instance and not note.foreign then
    note.instance = instance
    if not note.child and (note.type == "ended" or note.type == "dropped" and note.ticket == 0) then
      client._instances[note.id], client._stopping[note.id] = nil, nil
    elseif not note.child and note.type == "section" and not note.forecast then
      instance._params.section, instance._params.bar = note.name, nil
    end
  end
  notify(client, note)
end

local function take_piece(client, piece)
  local instance = not piece.foreign and not piece.child and client._instances[piece.id]
  if instance and (not instance._piece or piece.frame >= instance._piece.frame) then instance._piece = piece end
  if piece.leads and (not client._leader or piece.frame >= client._leader.frame) then client._leader = piece end
end

local function take_packet(client, packet)
  local message, at = decode(packet, packet:sub(1, 1) == "#" and #BUNDLE + 5 or 1)
  local kind, key = message.type, client._key
  if not key then
    if kind == "hello/reply" and message[4] == client._attempt then
      client._key, client._silence = message[3], 0
      if not client._waiting then restore(client) end
      client._waiting = false
      notify(client, { type = "connected" })
    elseif kind == "error" and message[1] ~= client._refusal then -- of the hello, which is said again and again
      client._refusal = message[1]
      notify(client, name_fields(message))
    end
  elseif kind == "closed" and message[2] == key then
    reset(client)
  elseif kind == "sync/reply" and message[1] == key then
    client._silence = 0
    while client._confirmed < math.min(message[2], client._sent) do
      client._packets[client._confirmed], client._confirmed = nil, client._confirmed + 1
    end
    for i = 3, #message do transmit_packet(client, message[i]) end
  elseif kind == "notes" and message[1] == key then
    local number = message[2]
    while at <= #packet do
      message, at = decode(packet, at + 4)
      if number == client._received then
        client._received = number + 1
        take_note(client, message)
      end
      number = number + 1
    end
  elseif kind == "position/piece" then
    take_piece(client, name_fields(message))
  elseif kind == "position/done" and message[2] == 0 then
    client._leader = nil
  end
end

-- Instances ------------------------------------------------------------------------------------------

---@class burble.Instance A sound that is playing, or the listener, the globals, a bus or a snapshot.
local Instance = {}
Instance.__index = Instance

local function new_instance(client, id, event)
  client._count = client._count + 1
  local instance = { _client = client, _id = id or tostring(client._count), _order = client._count, _event = event }
  instance._params, client._instances[instance._id] = {}, instance
  return setmetatable(instance, Instance)
end

--- False once it has been stopped, has ended or was dropped. Its other methods then do nothing.
---@return boolean
function Instance:alive() return self._client._instances[self._id] == self end

---@param name string
---@param value burble.Value
function Instance:set(name, value)
  if not self:alive() then return end
  post(self._client, "set", self._id, name, value)
  self._params[name] = value
end

---@param x number
---@param y number
---@param z number? 0 if left out
function Instance:move(x, y, z)
  if not self:alive() then return end
  self._move = self._move or encode("move", self._id, 0, 0, 0):sub(1, -3 * SIZES.d - 1) -- all but the numbers
  append(self._client, self._move .. pack("d", x) .. pack("d", y) .. pack("d", z or 0))
  self._params.x, self._params.y, self._params.z = x, y, z or 0
end

---@param command string
---@param ... burble.Value
function Instance:send(command, ...)
  if self:alive() then post(self._client, "send", self._id, command, ...) end
end

---@param when string a grid and its options, such as "bar" or "beat within 1.5"
---@param command string
---@param ... burble.Value
function Instance:send_at(when, command, ...)
  if self:alive() then post(self._client, "at", when, "send", self._id, command, ...) end
end

local function set_pause(instance, verb)
  if not instance:alive() then return end
  post(instance._client, verb, instance._id)
  instance._pause = verb
end

function Instance:pause() set_pause(self, "pause") end

function Instance:resume() set_pause(self, "resume") end

local function stop(instance, ...)
  if not instance:alive() then return end
  local client, id = instance._client, instance._id
  post(client, "stop", id, ...)
  if instance._event ~= "" then client._instances[id], client._stopping[id] = nil, instance end
end

--- Lets it ring out.
function Instance:stop() stop(self) end

--- Fades it in 5 ms.
function Instance:stop_now() stop(self, "now") end

--- Where this piece of music is, or nil.
---@return burble.Clock?
function Instance:clock() return clock_of(self:alive() and self._piece, self._client:now()) end

-- The client -----------------------------------------------------------------------------------------

---@class burble.Client
local Client = {}
Client.__index = Client

--- Starts an instance. Stop it when its object goes, even a oneshot: with no daemon, nothing else ends it.
---@param event string
---@param params burble.Params?
---@return burble.Instance
function Client:start(event, params)
  post(self, "start", self._count + 1, event, flatten(params))
  local instance = new_instance(self, nil, event)
  for name, value in pairs(params or {}) do instance._params[name] = value end
  return instance
end

--- Plays a oneshot and forgets it.
---@param event string
---@param params burble.Params?
function Client:play(event, params) post(self, "play", event, flatten(params)) end

---@param when string a grid and its options, such as "bar" or "beat within 1.5"
---@param event string
---@param params burble.Params?
function Client:play_at(when, event, params) post(self, "at", when, "play", event, flatten(params)) end

--- Asks for a `cue` notification on a line of the music. If that cannot come, a `dropped` does.
---@param when string
---@param tag string
function Client:cue(when, tag)
  post(self, "at", when, "cue", tag)
  table.insert(self._cues, tostring(tag))
  if not self._key and not self._waiting then drop_cues(self) end
end

--- Withdraws what waits for the music under a tag.
---@param tag string
function Client:cancel(tag) post(self, "cancel", tag) end

--- Asks for beats and sections this far ahead of time, too. 0 ends that.
---@param seconds number
function Client:forecast(seconds)
  post(self, "forecast", seconds)
  self._forecast = seconds
end

--- Sends any message, as a score writes it. It is not remembered.
---@param text string
function Client:line(text) post(self, "line", text) end

local function reserved(client, id) return client._instances[id] or new_instance(client, id, "") end

---@return burble.Instance
function Client:listener() return reserved(self, "listener") end

---@return burble.Instance
function Client:global() return reserved(self, "global") end

---@param name string
---@return burble.Instance
function Client:bus(name) return reserved(self, "bus." .. name) end

---@param name string
---@return burble.Instance
function Client:snapshot(name) return reserved(self, "snapshot." .. name) end

---@return boolean
function Client:connected() return self._key ~= nil end

--- Seconds since `connect`: the clock of a notification's `heard`.
---@return number
function Client:now() return read_time() - self._origin end

--- Where the newest piece of music is, or nil.
---@return burble.Clock?
function Client:clock() return clock_of(self._leader, self:now()) end

--- Call it once a frame. It sends the frame's messages as one batch, and returns the notifications.
---@return burble.Notification[]
function Client:update()
  local now = self:now()
  self._silence, self._updated = self._silence + math.min(math.abs(now - self._updated), LONGEST_FRAME), now
  for _ = 1, PACKETS_AN_UPDATE do
    local packet = self._socket and self._socket:receive()
    if not packet then break end
    pcall(take_packet, self, packet)
  end
  local patience = self._key and TIMEOUT or self._waiting and FIRST_WAIT
  if patience and (self._silence > patience or self._sealed - self._confirmed > BACKLOG) then reset(self) end

  flush(self)
  if math.abs(now - self._spoke) >= (self._key and SYNC_INTERVAL or HELLO_INTERVAL) then
    self._spoke, now = now, self:now()
    transmit(self, self._key and encode("sync", self._key, now, self._sent, self._received)
      or encode("hello", self._name, self._lease, "token", self._token, "reliable", self._attempt, "clock", now))
  end
  local notes = self._notes
  self._notes = {}
  return notes
end

--- Fades the client's instances. Later calls do nothing.
function Client:close()
  flush(self)
  for _ = 1, 3 do transmit(self, encode("bye", self._key or 0)) end -- if all are lost, the lease does it
  reset(self)
  if self._socket then self._socket:close() end
  self._socket, self._instances, self._notes = nil, {}, {}
end

local function open_socket(address)
  local host, port = address:match("^%[?(.-)%]?:(%d+)$")
  port = tonumber(port or address:match("^%d+$"))
  local udp = port and port > 0 and port < 65536 and socket.udp()
  if udp and udp:setpeername(host and host ~= "" and host or "127.0.0.1", port) then
    udp:settimeout(0)
    return udp
  end
end

local function variable(name) return (os.getenv(name) or ""):match("%S+") end

local burble = {}

--- Makes a client, whether or not there is a daemon. The environment's BURBLE_OSC overrides the address,
--- and its BURBLE_TOKEN the token.
---@param options { address: string?, name: string?, lease: number?, token: string? }?
---@return burble.Client
function burble.connect(options)
  options = options or {}
  local address = tostring(variable("BURBLE_OSC") or options.address or "7770")
  local client = setmetatable({
    _socket = open_socket(address), _name = options.name or "game", _lease = options.lease or 5,
    _token = variable("BURBLE_TOKEN") or options.token or "",
    _origin = read_time(), _attempt = math.floor(socket.gettime() * 1000) % 2 ^ 30,
    _silence = 0, _updated = 0, _spoke = -HELLO_INTERVAL,
    _count = 0, _instances = {}, _stopping = setmetatable({}, { __mode = "v" }), _notes = {}, _cues = {},
  }, Client)
  reset(client)
  client._waiting = true
  if not client._socket then
    notify(client, { type = "error", message = "cannot use the address " .. address .. "; write HOST:PORT or PORT" })
  end
  return client
end

return burble
