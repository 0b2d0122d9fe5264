-- The namespace's registry of schedules: each one's queue and last declaration. A schedule and its entry are in different
-- slots, so a change is recorded here first, and stays (as `unsettled`) until some process has committed it.
-- Request: action, id, and what the action reads.
-- Response: conflict; entry and stamp.
-- Writes: scheduler, scheduleEntries, scheduleChanges, unsettledSchedules, scheduleIds, scheduleCounts, scheduleQueues.
-- Retry: returns the first response.
local call = require('call')
local keys = require('keys')

local request, now = call.request, call.now
local id, actions = request.id, {}
local packed = redis.call('HGET', keys.scheduleEntries, id)
local entry = packed and cmsgpack.unpack(packed) or {revision = 0}

local function nextRevision()
  return redis.call('HINCRBY', keys.scheduler, 'revision', 1)
end

-- Records `change`, unless the entry is no longer at revision `expected`.
function actions.begin()
  if entry.revision ~= request.expected or entry.unsettled then return {conflict = true} end
  local from = entry.queue
  entry = {revision = nextRevision(), queue = request.queue, declared = request.declared or entry.declared}
  entry.unsettled = {from = from, at = now}
  redis.call('HSET', keys.scheduleEntries, id, cmsgpack.pack(entry))
  redis.call('HSET', keys.scheduleChanges, id, request.change)
  redis.call('ZADD', keys.unsettledSchedules, now, id)
  if entry.queue then redis.call('ZADD', keys.scheduleIds, 0, id) end
  return {entry = entry, stamp = entry.revision}
end

-- Lets the caller continue a change. Its stamp is later than every step so far, and earlier than the next change.
function actions.resume()
  return entry.unsettled and {entry = entry, stamp = nextRevision()} or {}
end

local function countSchedules(queue, difference)
  if queue and redis.call('HINCRBY', keys.scheduleCounts, queue, difference) <= 0 then
    redis.call('HDEL', keys.scheduleCounts, queue)
    redis.call('ZREM', keys.scheduleQueues, queue)
  end
end

-- `scheduleQueues` has the revision of each queue's latest change, from which the leader learns of missed notifications.
function actions.commit()
  if entry.revision ~= request.revision or not entry.unsettled then return {} end
  countSchedules(entry.queue, 1)
  countSchedules(entry.unsettled.from, -1)
  entry.unsettled = nil
  redis.call('HDEL', keys.scheduleChanges, id)
  redis.call('ZREM', keys.unsettledSchedules, id)
  if entry.queue then
    redis.call('ZADD', keys.scheduleQueues, nextRevision(), entry.queue)
  else
    redis.call('ZREM', keys.scheduleIds, id)
  end
  if entry.queue or entry.declared then
    redis.call('HSET', keys.scheduleEntries, id, cmsgpack.pack(entry))
  else
    redis.call('HDEL', keys.scheduleEntries, id)
  end
  return {}
end

if request.queue then require('request_dedup').checkMemory() end
return require('request_dedup').applyOnce(actions[request.action])
