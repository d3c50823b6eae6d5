-- Runs the manual's game for one step, and then draws what shots.txt asks for. Also writes the atlas back as JSON.

local function write(file, bytes)
  local out = assert(io.open(file, "wb"))
  out:write(bytes)
  out:close()
end

local function save(file, draw)
  local canvas = love.graphics.newCanvas(96, 96)
  canvas:renderTo(function()
    love.graphics.origin()
    love.graphics.clear(0x20 / 255, 0x30 / 255, 0x40 / 255)
    draw()
  end)
  write(file, canvas:newImageData():encode("png"):getString())
end

-- Every table becomes an object. A key starts with its type, so that 1 and "1" differ.
local function to_json(value)
  if type(value) == "table" then
    local members = {}
    for key, item in pairs(value) do
      members[#members + 1] = to_json(type(key) .. " " .. key) .. ":" .. to_json(item)
    end
    return "{" .. table.concat(members, ",") .. "}"
  elseif type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(byte) return ("\\u%04x"):format(byte:byte()) end) .. '"'
  end
  return type(value) == "number" and ("%.17g"):format(value) or tostring(value)
end

require("game")
local sprites = require("sprites")

function love.load()
  write("atlas.json", to_json(sprites.atlas))
  local count = 0
  for line in io.lines("shots.txt") do
    local team, name, seconds = line:match("^(.-)\t(.-)\t(.*)$")
    save(count .. ".png", function()
      love.graphics.scale(3)
      sprites.draw(seconds == "" and name or sprites.frame_at(name, tonumber(seconds)), 16, 16, team ~= "" and team)
    end)
    count = count + 1
  end
  love.update(0.2)
  save("game.png", love.draw)
  love.event.quit()
end
