-- Records that workers are alive or that one has left, and removes the workers whose heartbeat has expired.
-- Request: infos, by worker id, with millis; or the worker that leaves.
-- Response: lastSilence, when a heartbeat was last found expired, so that other workers can poll for the lost jobs.
-- Writes: workers, workerExpiry, lastSilence.
-- Retry: safe.
local call = require('call')
local keys = require('keys')

local request, now = call.request, call.now
local deleteExpiredFields = require('expiry').deleteExpiredFields

if deleteExpiredFields(keys.workers, keys.workerExpiry, 1) then
  deleteExpiredFields(keys.workers, keys.workerExpiry, BATCH_SIZE)
  redis.call('SET', keys.lastSilence, now)
end
for worker, info in pairs(request.infos or {}) do
  redis.call('HSET', keys.workers, worker, info)
  redis.call('ZADD', keys.workerExpiry, now + request.millis, worker)
end
if request.worker then
  redis.call('HDEL', keys.workers, request.worker)
  redis.call('ZREM', keys.workerExpiry, request.worker)
end
return call.respond({lastSilence = tonumber(redis.call('GET', keys.lastSilence))})
