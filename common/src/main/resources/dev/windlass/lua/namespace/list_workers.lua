-- The live workers. Read-only.
-- Request: offset.
-- Response: infos, one page of them; more.
local call = require('call')
local keys = require('keys')

local request, now = call.request, call.now
local PAGE_SIZE = 100
local ids = redis.call('ZRANGEBYSCORE', keys.workerExpiry, '(' .. now, '+inf')
table.sort(ids)
local last = math.min(request.offset + PAGE_SIZE, #ids)
local infos = last > request.offset and redis.call('HMGET', keys.workers, unpack(ids, request.offset + 1, last)) or {}
return call.respond({infos = infos, more = last < #ids})
