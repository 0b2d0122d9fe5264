-- Makes workers poll a queue now, for tests that move the clock.
-- Request: workers, queue.
-- Response: empty.
-- Writes: nothing.
-- Retry: safe.
local call = require('call')

local request = call.request
for _, worker in ipairs(request.workers) do call.publish('worker:' .. worker, request.queue) end
return call.respond({})
