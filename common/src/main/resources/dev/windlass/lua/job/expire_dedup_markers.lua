-- Lets the markers of forwarded jobs expire, now that their sender will not send them again.
-- Request: marks; millis, how long they still last.
-- Response: empty.
-- Writes: idempotencyExpiry.
-- Retry: safe.
local call = require('call')

local queue, arguments = require('queue_state').open(call.scope), {}
local score = string.format('%d', call.now + call.request.millis)
for i, marker in ipairs(call.request.marks) do arguments[2 * i - 1], arguments[2 * i] = score, marker end
redis.call('ZADD', queue.prefix .. KEY.idempotencyExpiry, 'XX', unpack(arguments))
return call.respond({})
