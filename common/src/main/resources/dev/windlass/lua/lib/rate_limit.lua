-- A rate limit that holds in every window. Its log is a short list of (time, start count) pairs. Starts that are close
-- in time share a pair under the latest of their times, which can only lower the rate.
local now = require('call').now

local rateLimit = {}

-- A handler starts a varying time after its claim, so the window is slightly widened.
local function getWindowMillis(limit)
  return limit.millis + math.min(math.ceil(limit.millis / 50), 250)
end

local function getLogAllowance(log, limit)
  while log[1] and log[1] + getWindowMillis(limit) <= now do
    table.remove(log, 1)
    table.remove(log, 1)
  end
  local startCount = 0
  for i = 2, #log, 2 do startCount = startCount + log[i] end
  if startCount < limit.count then return limit.count - startCount end
  return 0, log[1] + getWindowMillis(limit)
end

-- Returns how many jobs of a queue or a group may start now, and if none, when that changes. `owner` has the throttle
-- (heldUntil) and the log (starts); `capacity` is what its limit on running jobs leaves.
function rateLimit.getAllowance(owner, capacity, limit)
  if (owner.heldUntil or 0) > now then return 0, owner.heldUntil end
  owner.heldUntil = nil
  if not limit then
    owner.starts = nil
    return math.max(capacity, 0)
  end
  owner.starts = owner.starts or {}
  local allowance, unblockedAt = getLogAllowance(owner.starts, limit)
  return math.max(math.min(capacity, allowance), 0), unblockedAt
end

-- `time` is when the handlers are expected to start.
function rateLimit.recordStarts(log, limit, startCount, time)
  local resolution, last = limit.millis / 32, #log
  if last > 0 and math.floor(log[last - 1] / resolution) >= math.floor(time / resolution) then
    log[last - 1], log[last] = math.max(time, log[last - 1]), log[last] + startCount
  else
    log[last + 1], log[last + 2] = time, startCount
  end
end

-- When the log stops affecting the allowance, or nil if it has.
function rateLimit.getLogExpiry(log, limit)
  local time = limit and log and log[1] and log[#log - 1] + getWindowMillis(limit)
  return time and time > now and time or nil
end

return rateLimit
