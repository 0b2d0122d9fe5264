-- The latest entries of the audit log, newest first. Read-only.
-- Request: limit.
-- Response: entries.
local call = require('call')
local keys = require('keys')

local request = call.request
return call.respond({entries = redis.call('LRANGE', keys.audit, 0, request.limit - 1)})
