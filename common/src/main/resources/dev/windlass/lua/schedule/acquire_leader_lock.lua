-- Acquires, renews or releases the schedulers' lock.
-- Request: scheduler; millis, or none to release; gap, the longest time without a leader that is not downtime; revision, of
--   the registry as last received; changeTimeout, the timeout of an uncommitted change.
-- Response: wait, until another scheduler's lock expires; or expires; renewed; since, when downtime last ended; revision;
--   queues, whose schedules have changed; abandoned, the ids of abandoned changes.
-- Writes: scheduler.
-- Retry: safe.
local call = require('call')
local keys = require('keys')

local request, now = call.request, call.now
local stored = redis.call('HMGET', keys.scheduler, 'lock', 'revision')
local lock, revision = stored[1] and cmsgpack.unpack(stored[1]) or {expires = 0, seen = 0}, tonumber(stored[2]) or 0
local own = lock.holder == request.scheduler

if not request.millis then
  if own and lock.expires > now then
    lock.expires = now
    redis.call('HSET', keys.scheduler, 'lock', cmsgpack.pack(lock))
    call.publish('leader', '')
  end
  return call.respond({})
end
if not own and lock.expires > now then return call.respond({wait = lock.expires - now}) end

lock = {
  holder = request.scheduler, expires = now + request.millis, seen = now,
  since = now - lock.seen <= request.gap and lock.since or now,
}
redis.call('HSET', keys.scheduler, 'lock', cmsgpack.pack(lock))
local response = {expires = lock.expires, since = lock.since, revision = revision, renewed = own}
if not own or revision ~= request.revision then
  -- A revision that has gone back means that Redis has lost writes.
  local known = own and revision > request.revision and request.revision or 0
  response.queues = redis.call('ZRANGEBYSCORE', keys.scheduleQueues, known + 1, '+inf')
end
response.abandoned = redis.call('ZRANGEBYSCORE', keys.unsettledSchedules, '-inf', now - request.changeTimeout, 'LIMIT', 0, 100)
return call.respond(response)
