-- Reads the registry of schedules. Read-only.
-- Request: one of ids; maxCount, for the ids that follow `after`; change, the id whose uncommitted change is requested; queues; lock.
-- Response: ids and their entries; change, with its entry; queues; lock.
local call = require('call')
local keys = require('keys')

local request = call.request
if request.queues then return call.respond({queues = redis.call('ZRANGE', keys.scheduleQueues, 0, -1)}) end
if request.lock then return call.respond({lock = redis.call('HGET', keys.scheduler, 'lock') or nil}) end
if request.change then
  return call.respond({
    change = redis.call('HGET', keys.scheduleChanges, request.change) or nil,
    entry = redis.call('HGET', keys.scheduleEntries, request.change) or nil,
  })
end
local ids = request.ids or redis.call('ZRANGEBYLEX', keys.scheduleIds, '(' .. request.after, '+', 'LIMIT', 0, request.maxCount)
return call.respond({ids = ids, entries = #ids > 0 and redis.call('HMGET', keys.scheduleEntries, unpack(ids)) or nil})
