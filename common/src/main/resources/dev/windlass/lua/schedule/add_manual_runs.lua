-- Adds runs that an operator requested. They wait behind any other runs, and move no cursor.
-- Request: id; kind; runs, each {time, id, record, key}, where key is an optional idempotency key.
-- Response: absent; or maxWaiting, if the queue has no capacity for all the new runs; or jobs, each {id, state, duplicate},
--   unlisted and served.
-- Writes: schedules, ticks, idempotencyKeys, idempotencyExpiry, and what enqueueing and cleanup write.
-- Retry: returns the first response. When Redis is out of memory, only a retry is accepted.
local call = require('call')
local commands = require('commands')
local runs = require('runs')
local schedules = require('schedules')

local request = call.request

local function findDuplicate(queue, run)
  local id = run.key and require('idempotency').findJobId(commands.run('HGET', queue.prefix .. KEY.idempotencyKeys, run.key), run)
  local job = id and require('jobs').get(queue, id)
  return id and {id = id, state = job and job.state or nil, duplicate = true}
end

local function addRun(queue, state, run)
  runs.addRun(queue, state, run, request.kind)
  if run.key then
    local expires = call.now + queue.rules.idempotencyWindow
    require('idempotency').storeKey(queue, run.key, cmsgpack.pack(run.id, false, expires), expires)
  end
  return {id = run.id, state = 'waiting'}
end

require('request_dedup').checkMemory()
return require('queue_transaction').applyOnce(function(queue)
  local state, results, newRunCount = schedules.get(queue, request.id), {}, 0
  if not state or state.sealed then return {absent = true} end
  for i, run in ipairs(request.runs) do
    results[i] = findDuplicate(queue, run) or false
    if not results[i] then newRunCount = newRunCount + 1 end
  end
  if newRunCount > math.max(require('queue_limits').getCapacity(queue), 0) then return {maxWaiting = queue.rules.maxWaiting} end
  for i, run in ipairs(request.runs) do results[i] = results[i] or addRun(queue, state, run) end
  schedules.saveAndNotify(queue, state)
  return {jobs = results, unlisted = require('queue_state').markRegistered(queue), served = queue.meta.served}
end)
