-- Applies a handler's updates to its job's entries. WorkflowUpdate.java describes them; each is idempotent.
local call = require('call')
local entries = require('workflow_entries')

local workflowUpdates = {}
local actions = {}

function actions.put(queue, job, update)
  entries.add(queue, job, update.key, update.entry)
  if update.consumesSignal and job.signalBacklog then job.signalBacklog = job.signalBacklog > 1 and job.signalBacklog - 1 or nil end
end

function actions.addChildren(queue, job, update)
  local childBatches, entry = require('child_batches'), entries.find(queue, job, update.key)
  if entry and entry.started then return end
  if call.outOfMemory and not update.start then return 'out-of-memory' end
  if entry and entry.kind == 'batch' and update.offset == 0 then
    require('outbox').discardHeld(queue, entry.prefix, entry.heldParts or 0)
    entry = false
  end
  entry = entry or childBatches.createEntry(queue, job, update.key, update)
  if update.offset < (entry.initialCount or 0) then update.count = 0 end
  local rejection = childBatches.findRejection(entry, update)
  if rejection then return rejection end
  entry.initialCount = not update.start and (entry.initialCount or 0) + update.count or nil
  if update.start then childBatches.start(queue, entry) end
  childBatches.addJobs(queue, job, update.key, entry, update)
end

function actions.addCompensation(queue, job, update)
  if entries.hasKey(job.workflow, update.key) then return end
  local entry = require('child_batches').createEntry(queue, job, update.key, update)
  entry.queue, entry.childKey, entry.resultsField = update.queue, update.childKey, update.resultsField
  entries.setValue(queue, job, update.key, entry, update.jobs)
  job.compensations = entries.withKey(job.compensations, update.key, true)
end

function actions.clearCompensations(queue, job, update)
  if entries.hasKey(job.workflow, update.key) then return end
  for _, key in ipairs(entries.listKeys(job.compensations)) do require('workflow_end').clearCompensation(queue, job, key) end
  entries.add(queue, job, update.key, update.entry)
end

function actions.setHandledCounts(queue, job, update)
  local entry = entries.find(queue, job, update.key)
  if not entry then return end
  entry.handledCounts = update.counts
  entries.save(queue, job, update.key, entry)
end

function actions.cancelChildren(queue, job, update)
  local entry = entries.find(queue, job, update.key)
  if entry then require('child_batches').cancelBatch(queue, job, update.key, entry) end
end

-- Returns why an update was rejected, if one was.
function workflowUpdates.apply(queue, job, updates)
  for _, update in ipairs(updates) do
    local rejection = actions[update.action](queue, job, update)
    if rejection then return rejection end
  end
end

-- Applies a report that suspends its job, or that would make it dead as child-failed although a child has since changed.
-- The job has left its worker. Returns true if the job now has its next state.
function workflowUpdates.applyReport(queue, job, report)
  local wait = report.suspension and cmsgpack.unpack(report.suspension)
  if wait then workflowUpdates.apply(queue, job, wait.updates) end
  if job.cancelling then return false end
  if wait then
    require('suspension').suspend(queue, job, wait.keys, wait.deadline)
  elseif job.notified then
    require('suspension').suspend(queue, job, nil, call.now)
  else
    return false
  end
  return true
end

return workflowUpdates
