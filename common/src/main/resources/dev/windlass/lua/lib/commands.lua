-- Merges consecutive writes of one command to one key into a variadic command, so that a transition can be written
-- for one job and still cost a fixed number of commands for a batch.
local commands = {}
local execute, unpack = redis.call, unpack
local buffers, writeCount = {}, 0

local function flushBuffer(key, buffer)
  buffers[key] = nil
  execute(unpack(buffer, 1, buffer.size))
end

-- Buffers `command key first [second]`.
function commands.write(command, key, first, second)
  local buffer = buffers[key]
  writeCount = writeCount + 1
  -- unpack fails near 8,000 values.
  if buffer and buffer[1] == command and buffer.size < 4000 then
    local size = buffer.size
    buffer[size + 1], buffer[size + 2], buffer.size = first, second, size + (second and 2 or 1)
  else
    if buffer then flushBuffer(key, buffer) end
    buffers[key] = {command, key, first, second, size = second and 4 or 3}
  end
end

-- Runs a command now, after the buffered writes to its key.
function commands.run(command, key, ...)
  if buffers[key] then flushBuffer(key, buffers[key]) end
  return execute(command, key, ...)
end

function commands.flush()
  for key, buffer in pairs(buffers) do flushBuffer(key, buffer) end
end

function commands.discard()
  buffers = {}
end

-- Counts work that is not a buffered write, such as copying a large value, against the write budget.
function commands.addToWriteCount(count)
  writeCount = writeCount + count
end

-- True after more than 10 * BATCH_SIZE buffered writes. Work that can be deferred is then left to the next call.
function commands.isWriteBudgetExhausted()
  return writeCount > 10 * BATCH_SIZE
end

return commands
