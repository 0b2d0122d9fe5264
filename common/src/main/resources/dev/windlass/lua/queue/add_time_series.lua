-- Adds a worker's counters to the current step of each time series of a queue, or of the namespace. A series is a ring of
-- steps {n, t}: the step's number since 1970 and its counters. It expires once all its steps are too old.
-- Request: tally, whose first `sums` numbers are added and whose others are maxima; windows, each {name, step, points}.
-- Response: empty.
-- Writes: hour, day, week.
-- Retry: adds nothing.
local call = require('call')

local request, queue = call.request, require('queue_state').open(call.scope)
local deleted = call.scope ~= '@' and queue.totals.enqueued == 0
if deleted or call.outOfMemory then return call.respond({}) end

local function addCounters(counters)
  for i, value in ipairs(request.tally) do
    counters[i] = i <= request.sums and (counters[i] or 0) + value or math.max(counters[i] or 0, value)
  end
  return counters
end

return require('request_dedup').applyOnce(function()
  for _, window in ipairs(request.windows) do
    local key, number = queue.prefix .. window.name, math.floor(call.now / window.step)
    local packed = redis.call('HGET', key, number % window.points)
    local step = packed and cmsgpack.unpack(packed)
    redis.call('HSET', key, number % window.points, cmsgpack.pack({n = number, t = addCounters(step and step.n == number and step.t or {})}))
    redis.call('PEXPIRE', key, window.step * window.points)
  end
  return {}
end)
