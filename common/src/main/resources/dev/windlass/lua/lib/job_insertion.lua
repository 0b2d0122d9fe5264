-- Adds one job to a queue. `status` is nil for a fast-path job, and otherwise has what scripts need of the job's options.
local call = require('call')
local stateIndexes = require('state_indexes')
local write = require('commands').write

local jobInsertion = {}

-- Assigning nil to an absent field would still make the table grow, so each field is tested first.
local function addToIndex(queue, id, status)
  local runAt, delay = status.runAt, status.delay
  status.id, status.due = id, math.max(runAt or call.getTimeAfter(delay or 0), call.now)
  if runAt then status.runAt = nil elseif delay then status.delay = nil end
  if status.expiresIn then status.expires, status.expiresIn = (runAt or status.due) + status.expiresIn, nil end
  if status.replace then status.replace = nil end
  if status.deadline or queue.rules.deadline then require('deadlines').apply(queue, status, status.due) end
  stateIndexes.addByDueTime(queue, status, 'scheduled')
end

function jobInsertion.addJob(queue, id, record, status)
  write('HSET', queue.prefix .. KEY.records, id, record)
  queue.totals.enqueued = queue.totals.enqueued + 1
  status = status or queue.rules.deadline and {size = #record}
  if status then addToIndex(queue, id, status) else stateIndexes.addFastPathJob(queue, id) end
end

-- Gives a job that has not started a new record and new options.
function jobInsertion.replaceJob(queue, job, record, status)
  stateIndexes.remove(queue, job)
  write('HSET', queue.prefix .. KEY.records, job.id, record)
  status.state, status.behind, status.successor = job.state, job.behind, job.successor
  if job.workflow then require('workflow_entries').copyStatusFields(job, status) end
  addToIndex(queue, job.id, status)
end

return jobInsertion
