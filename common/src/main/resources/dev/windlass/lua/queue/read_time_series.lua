-- One time series of a queue, or of the namespace. Read-only.
-- Request: window.
-- Response: steps, some of which may be too old.
local call = require('call')
local keys = require('keys')

local request = call.request
return call.respond({steps = redis.call('HVALS', keys[request.window])})
