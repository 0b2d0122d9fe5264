-- Reads one subscription, or all. Read-only.
-- Request: type.
-- Response: fields, as type, subscription, type...
local call = require('call')
local keys = require('keys')

local request = call.request
if not request.type then return call.respond({fields = redis.call('HGETALL', keys.subscriptions)}) end
local packed = redis.call('HGET', keys.subscriptions, request.type)
return call.respond({fields = packed and {request.type, packed} or {}})
