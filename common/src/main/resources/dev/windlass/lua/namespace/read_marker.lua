-- Reads an expiring marker. Read-only.
-- Request: key.
-- Response: value, absent if there is none or it has expired.
local call = require('call')
local keys = require('keys')

local key = call.request.key
local unexpired = tonumber(redis.call('ZSCORE', keys.markerExpiry, key) or 0) > call.now
return call.respond({value = unexpired and redis.call('HGET', keys.markers, key) or nil})
