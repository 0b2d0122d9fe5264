-- Deletes data of a finished bulk change.
-- Request: fields, of bulkData; id, to delete the change itself as well.
-- Response: empty.
-- Writes: bulkChanges, bulkData.
-- Retry: idempotent.
local call = require('call')
local keys = require('keys')

local request = call.request
redis.call('HDEL', keys.bulkData, unpack(request.fields))
if request.id then redis.call('HDEL', keys.bulkChanges, request.id) end
return call.respond({})
