-- The key that signs the tokens of a queue's pull workers. Read-only.
-- Request: empty.
-- Response: tokenKey, unless no pull worker has claimed a job from the queue.
local call = require('call')

return call.respond({tokenKey = require('queue_state').open(call.scope).meta.tokenKey})
