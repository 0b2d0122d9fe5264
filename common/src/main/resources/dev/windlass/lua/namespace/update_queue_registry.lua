-- The names of the namespace's queues.
-- Request: add (with maxQueues), remove, find or list; with none of these it only checks the format.
-- Response: names, found or full.
-- Writes: queues, format. Publishes a new name, which starts the handler of flows when their queue is created.
-- Retry: safe.
local call = require('call')
local keys = require('keys')

local request = call.request
local format = tonumber(redis.call('GET', keys.format)) or 1
if format > FORMAT then call.reject('FORMAT ' .. format) end

if request.add then
  if redis.call('SISMEMBER', keys.queues, request.add) == 0 then
    if redis.call('SCARD', keys.queues) >= request.maxQueues then return call.respond({full = true}) end
    call.checkMemory()
  end
  if redis.call('SADD', keys.queues, request.add) == 1 then call.publish('worker:new-queue', request.add) end
  redis.call('SET', keys.format, format)
elseif request.remove then
  redis.call('SREM', keys.queues, request.remove)
elseif request.find then
  return call.respond({found = redis.call('SISMEMBER', keys.queues, request.find) == 1})
elseif request.list then
  return call.respond({names = redis.call('SMEMBERS', keys.queues)})
end
return call.respond({})
