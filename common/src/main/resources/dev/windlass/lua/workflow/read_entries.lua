-- Reads workflow entries of one or more queues' jobs. Read-only.
-- Request: queues, each {queue, fields}, where a field is one of the hash `attemptData`.
-- Response: queues, for each the index of the first of the attachments that have its values.
local call = require('call')

local responses = {}
for i, request in ipairs(call.request.queues) do
  local key = call.namespace .. ':{' .. request.queue .. '}:' .. KEY.attemptData
  responses[i] = call.attach(redis.call('HMGET', key, unpack(request.fields)))
end
return call.respond({queues = responses})
