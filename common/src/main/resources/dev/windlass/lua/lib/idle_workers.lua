-- The workers that wait for a notification, longest idle first. `meta.hasIdle` is at least their number, or true
-- if the first release, which does not count them, has added one.
local call = require('call')

local idleWorkers = {}
local MAX_WAKE_ATTEMPTS = 4
local RECENT_ENTRY_MICROS = 10 * 1000000
local ABANDONED_ENTRY_MICROS = 3600 * 1000000

local function addToCount(meta, workerCount)
  if meta.hasIdle == true then return end
  local count = (meta.hasIdle or 0) + workerCount
  meta.hasIdle = count > 0 and count or nil
end

function idleWorkers.add(queue, worker)
  addToCount(queue.meta, redis.call('ZADD', queue.prefix .. KEY.idleWorkers, string.format('%d', call.micros), worker))
  queue.meta.hasIdle = queue.meta.hasIdle or true
end

function idleWorkers.remove(queue, worker)
  addToCount(queue.meta, -redis.call('ZREM', queue.prefix .. KEY.idleWorkers, worker))
end

function idleWorkers.removeAbandoned(queue)
  redis.call('ZREMRANGEBYSCORE', queue.prefix .. KEY.idleWorkers, '-inf', call.micros - ABANDONED_ENTRY_MICROS)
end

-- Wakes one live worker, which wakes the next if it leaves claimable jobs.
function idleWorkers.wakeOne(queue)
  for _ = 1, MAX_WAKE_ATTEMPTS do
    local entry = redis.call('ZPOPMIN', queue.prefix .. KEY.idleWorkers)
    if not entry[1] then
      queue.meta.hasIdle = nil
      return
    end
    addToCount(queue.meta, -1)
    if call.publish('worker:' .. entry[1], queue.name) > 0 then return end
    -- On a cluster, PUBLISH does not count the subscribers of other nodes, so a recent entry is taken as live. If its
    -- worker has died, the other workers poll when its heartbeat expires.
    if call.cluster and call.micros - entry[2] < RECENT_ENTRY_MICROS then return end
  end
end

return idleWorkers
