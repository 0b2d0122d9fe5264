-- The frame of every change to a queue. A module that has buffered changes leaves a field in `queue`, and only
-- those modules are loaded at the commit.
local call = require('call')
local queueState = require('queue_state')
local queueLimits = require('queue_limits')

local transaction = {}
local now = call.now
local CLEANUP_INTERVAL_MILLIS = 1000

function transaction.open(name)
  local queue = queueState.open(name)
  if not queue.exists then queueState.create(queue) end
  return queue
end

function transaction.runMaintenanceIfDue(queue)
  if (queue.meta.alarm or NEVER) <= now then require('maintenance').run(queue) end
end

-- Writes what the call has changed, and applies retention.
function transaction.commit(queue)
  local meta = queue.meta
  local cleanupDue = now >= (meta.tidyAt or 0)
  local unfinished = cleanupDue and meta.hasTurns and require('groups').removeEmptySubQueues(queue)
  if queue.parentLinks then require('parent_links').flush(queue) end
  if queue.groups then require('groups').flush(queue) end
  if queue.roundRobin then require('round_robin').flush(queue) end
  if queue.leases then require('leases').flush(queue) end
  if queue.endedRuns then require('run_outcomes').flush(queue) end
  if queue.schedules then require('schedules').flush(queue) end
  if queue.causeChanges then require('dead_letters').flush(queue) end
  if queue.endedWatchedIds then require('watchers').flush(queue) end
  if queue.historyEntry or (meta.history.jobs > 0 and (cleanupDue or call.outOfMemory)) then
    unfinished = require('history').flush(queue, cleanupDue) or unfinished
  end
  if queue.workflowEntries then require('workflow_entries').flush(queue) end
  if queue.outbox or meta.outboxSince then require('outbox').flush(queue) end
  if queue.changedJobs then require('jobs').flush(queue) end
  if cleanupDue then unfinished = require('cleanup').run(queue) or unfinished end
  if cleanupDue or unfinished then meta.tidyAt = unfinished and now or now + CLEANUP_INTERVAL_MILLIS end
  meta.untidy = unfinished or nil
  queueState.save(queue)
end

-- Commits a change that no worker made, so a worker or the scheduler may have to be notified.
function transaction.notifyAndCommit(queue)
  local meta = queue.meta
  if meta.hasIdle and (queue.maintenanceAdvanced or meta.suspects or queueLimits.hasClaimableJobs(queue)) then
    require('idle_workers').wakeOne(queue)
  end
  -- The scheduler maintains a queue that has no worker.
  if queue.maintenanceAdvanced and meta.alarm then call.publish('alarms', string.format('%d ', meta.alarm) .. queue.name) end
  transaction.commit(queue)
end

-- Applies a change to the call's queue once, however often it is sent, and responds with its outcome.
function transaction.applyOnce(apply)
  local requestDedup = require('request_dedup')
  local outcome = requestDedup.findOutcome()
  local queue = transaction.open(call.scope)
  outcome = outcome or apply(queue)
  requestDedup.saveOutcome(outcome)
  transaction.notifyAndCommit(queue)
  return call.respond(outcome)
end

return transaction
