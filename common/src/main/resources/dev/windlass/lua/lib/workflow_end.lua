-- What follows when a job with workflow entries dies or is cancelled. The job is `unwinding` until its children have ended
-- and its compensations have run, one at a time. Only then does its parent learn of its end, and the history get it.
local childBatches = require('child_batches')
local entries = require('workflow_entries')
local jobs = require('jobs')

local workflowEnd = {}

function workflowEnd.clearCompensation(queue, job, key)
  local entry = entries.find(queue, job, key)
  job.compensations = entries.withKey(job.compensations, key, false)
  if not entry then return end
  entry.cleared = true
  entries.save(queue, job, key, entry)
end

-- A compensation that undoes children applies only if one of them has succeeded, or still may.
local function isApplicable(queue, job, entry)
  local children = entry and entry.childKey and entries.find(queue, job, entry.childKey)
  return entry and (not children or children.succeeded or not children.complete)
end

local function startCompensation(queue, job, key, entry)
  local message, target = childBatches.createMessageForJobs(job, key, entry, entries.getValue(queue, job, key, entry)), entry.queue
  local children = entry.resultsField and entries.find(queue, job, entry.childKey)
  if children then
    -- Only Java can add a field to a payload, which the relay does for a target with this suffix.
    target, message.resultsField, message.children = target .. '#', entry.resultsField, children
    message.result = entries.getValue(queue, job, entry.childKey, children)
  end
  require('outbox').append(queue, target, message, 1 + (#message.jobs + #(message.result or '')) / 1024)
  job.compensations, entry.started, entry.total = entries.withKey(job.compensations, key, false), true, 1
  childBatches.saveEntry(queue, job, key, entry)
end

local function startNextCompensation(queue, job)
  local keys = job.compensated and not job.children and entries.listKeys(job.compensations) or {}
  for i = #keys, 1, -1 do
    local entry = entries.find(queue, job, keys[i])
    if isApplicable(queue, job, entry) then return startCompensation(queue, job, keys[i], entry) end
    workflowEnd.clearCompensation(queue, job, keys[i])
  end
end

local function hasApplicableCompensation(queue, job)
  for _, key in ipairs(entries.listKeys(job.compensations)) do
    if isApplicable(queue, job, entries.find(queue, job, key)) then return true end
  end
end

local function reportEnd(queue, job)
  job.unwinding = nil
  jobs.save(queue, job)
  if queue.meta.parentLinks then require('parent_links').addChanges(queue, {job.id}, job.state, job.reason) end
end

function workflowEnd.continueUnwinding(queue, job)
  startNextCompensation(queue, job)
  if job.children then return end
  reportEnd(queue, job)
  if job.state == 'cancelled' then require('terminal_states').addToHistory(queue, job, 0) end
end

-- Call it when the job has ended. A dead job without compensations leaves its children running, so that a replay can
-- continue with them.
function workflowEnd.unwind(queue, job, isCancelled)
  job.waits, job.notified, job.unwinding = nil, nil, nil
  job.compensated = hasApplicableCompensation(queue, job)
  if isCancelled or job.compensated then childBatches.cancelAll(queue, job) end
  startNextCompensation(queue, job)
  job.unwinding = job.children and true
  jobs.save(queue, job)
end

-- For a dead job that its parent cancels, or whose child has been replayed. While the job has unfinished children again, its
-- parent counts it as unfinished, so that no ancestor is compensated before they end.
function workflowEnd.unwindAgain(queue, job, isCancelled)
  if job.state ~= 'dead' or job.compensated or not job.workflow then return end
  local wasUnwinding = job.unwinding
  workflowEnd.unwind(queue, job, isCancelled)
  if job.unwinding ~= wasUnwinding and queue.meta.parentLinks then
    require('parent_links').addChanges(queue, {job.id}, job.unwinding and 'unfinished' or job.state, job.reason)
  end
end

-- Whether deleting or restarting the job would lose a compensation that must run.
function workflowEnd.hasPendingCompensations(queue, job)
  if jobs.isFinished(job) then return job.compensated and job.unwinding end
  return hasApplicableCompensation(queue, job)
end

-- Cancels the job's children and deletes its entries, because the job is about to be deleted or restarted.
function workflowEnd.abandon(queue, job)
  local wasUnwinding = job.unwinding
  job.unwinding, job.waits = nil, nil
  if job.state ~= 'succeeded' and not job.compensated then childBatches.cancelAll(queue, job) end
  entries.deleteAll(queue, job)
  if wasUnwinding then reportEnd(queue, job) end
end

return workflowEnd
