-- Reads a job's attempt data by name, as much as fits in a response. Read-only.
-- Request: id, names.
-- Response: values, with false for a missing one; fewer than requested if they are large.
local attemptData = require('attempt_data')
local call = require('call')

local MAX_RESPONSE_BYTES = 1024 * 1024
local key, values, byteCount = require('queue_state').open(call.scope).prefix .. KEY.attemptData, {}, 0
for i, name in ipairs(call.request.names) do
  local field = attemptData.getField(call.request.id, name)
  byteCount = byteCount + redis.call('HSTRLEN', key, field)
  if i > BATCH_SIZE or (i > 1 and byteCount > MAX_RESPONSE_BYTES) then break end
  values[i] = redis.call('HGET', key, field)
end
return call.respond({values = values})
