function love.conf(settings)
  settings.modules.audio = false
  settings.window.width, settings.window.height = 96, 96
end

-- LÖVE's own handler would show the error in the window, and wait for a key.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end
