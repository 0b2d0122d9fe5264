-- Reads bulk changes. Read-only.
-- Request: field, for one value of bulkData; or id, for one change; or neither, for every change.
-- Response: value; or changes, each a packed version and record.
local call = require('call')
local keys = require('keys')

local request = call.request
if request.field then return call.respond({value = redis.call('HGET', keys.bulkData, request.field) or nil}) end
if request.id then return call.respond({changes = {redis.call('HGET', keys.bulkChanges, request.id) or nil}}) end
return call.respond({changes = redis.call('HVALS', keys.bulkChanges)})
