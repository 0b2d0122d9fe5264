-- The transitions into and out of `suspended`. That index is ordered by deadline, as `scheduled` is by due time.
-- `job.waits` has the keys whose events resume the job. `job.notified` has those that had an event during the attempt, which
-- the handler may not have seen.
local call = require('call')
local entries = require('workflow_entries')
local jobs = require('jobs')
local stateIndexes = require('state_indexes')

local suspension = {}
local ALL_CHILDREN = '************'

local function isAwaited(job, key)
  return entries.hasKey(job.waits, key) or (job.waits == ALL_CHILDREN and not job.children)
end

-- A resumed job goes to the front, so that started workflows end before new ones start.
local function resume(queue, job)
  job.waits, job.due = nil, call.now
  stateIndexes.addWaiting(queue, job, true)
end

-- Reports that the entry with this key is complete, or that a signal with this wait key has arrived.
function suspension.notify(queue, job, key)
  if job.state == 'running' then
    job.notified = entries.withKey(job.notified, key, true)
    jobs.save(queue, job)
  elseif job.state == 'suspended' and isAwaited(job, key) then
    stateIndexes.remove(queue, job)
    resume(queue, job)
  elseif job.unwinding then
    require('workflow_end').continueUnwinding(queue, job)
  end
end

-- Suspends a job that has left its worker, unless what it waits for has already happened.
function suspension.suspend(queue, job, waits, deadline)
  local notified = job.notified
  job.waits = waits
  if notified or job.expires or job.lost then job.notified, job.expires, job.suspect, job.lost = nil, job.deadlineAt, nil, nil end
  if job.requeuedAt then job.requeuedAt = nil end
  local isOver = deadline <= call.now or (waits == ALL_CHILDREN and not job.children)
  if notified then
    for _, key in ipairs(entries.listKeys(notified)) do isOver = isOver or isAwaited(job, key) end
  end
  if isOver then return resume(queue, job) end
  -- A child in its parent's group needs the permit. A schedule's run keeps its own, so that the next run does not overlap.
  if job.holds and not job.schedule then require('groups').releaseJobPermit(queue, job) end
  job.due = deadline
  require('queue_state').requireFormat(queue, 2)
  stateIndexes.addByDueTime(queue, job, 'suspended')
  if deadline == NEVER then job.due = call.now end
end

-- Call it before a job's first entry is added from outside. The job's index entry may say that a claim need not read the
-- status, or that the status is to be dropped. A job in the waiting list can get a new entry only at the front.
function suspension.requireStatusAtClaim(queue, job)
  local entry = not job.workflow and job.state ~= 'running' and job.entry
  if not (entry and (entry == job.id or string.sub(entry, -ID_LENGTH - 1, -ID_LENGTH - 1) == '-')) then return end
  stateIndexes.remove(queue, job)
  job.workflow = ''
  if job.state == 'waiting' then stateIndexes.addWaiting(queue, job, true) else stateIndexes.addByDueTime(queue, job, job.state) end
end

return suspension
