-- The bytes of Redis's memory that a queue's keys take.
local call = require('call')

local bytes = 0
for _, key in pairs(require('keys')) do bytes = bytes + (redis.call('MEMORY', 'USAGE', key, 'SAMPLES', 0) or 0) end
return call.respond({bytes = bytes})
