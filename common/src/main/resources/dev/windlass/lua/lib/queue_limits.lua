-- How many jobs a queue's own limits let in, and let start.
local queueLimits = {}

-- Returns how many jobs may start now, and if none, when that changes without an event.
function queueLimits.getAllowance(queue)
  local meta, rules = queue.meta, queue.rules
  if meta.paused then return 0 end
  local capacity = (rules.maxRunning or math.huge) - queue.counts.running
  if not (meta.heldUntil or meta.starts or meta.circuit or rules.rateLimit) then return capacity > 0 and capacity or 0 end
  local allowance, unblockedAt = require('rate_limit').getAllowance(meta, capacity, rules.rateLimit)
  if meta.circuit then return require('circuit_breaker').limitAllowance(queue, meta, nil, allowance, unblockedAt) end
  return allowance, unblockedAt
end

function queueLimits.hasClaimableJobs(queue)
  if queue.roundRobin then require('round_robin').flush(queue) end
  return (queue.meta.list.live > 0 or queue.meta.hasTurns) and queueLimits.getAllowance(queue) > 0 or false
end

-- How many more jobs `maxWaiting` admits.
function queueLimits.getCapacity(queue)
  return (not queue.ignoresMaxWaiting and queue.rules.maxWaiting or math.huge) - queue.counts.waiting - queue.counts.scheduled
end

return queueLimits
