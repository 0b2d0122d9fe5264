-- Ends a job that has a status, and releases all that it held. The job has left its index, or its worker, by then.
local call = require('call')
local commands = require('commands')
local history = require('history')
local jobs = require('jobs')

local terminalStates = {}
local write = commands.write

-- Passes the job's unique key to its successor, or releases it.
local function releaseUniqueKey(queue, job)
  local successor = jobs.findSuccessor(queue, job)
  if job.behind then
    local holder = jobs.findByUniqueKey(queue, job.unique)
    if holder and holder.successor == job.id then
      holder.successor = nil
      jobs.save(queue, holder)
    end
  elseif successor then
    local stateIndexes = require('state_indexes')
    write('HSET', queue.prefix .. KEY.uniqueKeys, job.unique, successor.id)
    stateIndexes.remove(queue, successor)
    successor.behind = nil
    stateIndexes.addByDueTime(queue, successor, 'scheduled')
  else
    write('HDEL', queue.prefix .. KEY.uniqueKeys, job.unique)
  end
  job.behind, job.successor = nil, nil
end

local function endJob(queue, job, state, reason)
  if job.holds then require('groups').releaseJobPermit(queue, job) end
  if job.unique then releaseUniqueKey(queue, job) end
  job.order, job.entry, job.suspect, job.cancelling, job.corrupt = nil, nil, nil, nil, nil
  job.reason, job.ended = reason, job.ended or call.now
  jobs.saveInState(queue, job, state)
  if job.schedule then require('run_outcomes').addEndedRun(queue, job) end
  if queue.rules.runLog and reason ~= 'deleted' then require('run_log').addEndedJob(queue, job) end
  if queue.meta.watched then require('watchers').addEndedJob(queue, job.id) end
  if job.workflow and state ~= 'succeeded' then require('workflow_end').unwind(queue, job, state == 'cancelled') end
  if queue.meta.parentLinks and not job.unwinding then require('parent_links').addChanges(queue, {job.id}, state, reason) end
end

function terminalStates.addToHistory(queue, job, resultBytes)
  history.add(queue, job.id, (job.size or 0) + (job.noteBytes or 0) + resultBytes, job.noteBytes ~= nil)
end

function terminalStates.markSucceeded(queue, job, resultBytes)
  endJob(queue, job, 'succeeded')
  queue.totals.succeeded = queue.totals.succeeded + 1
  terminalStates.addToHistory(queue, job, resultBytes)
end

function terminalStates.markCancelled(queue, job, reason)
  endJob(queue, job, 'cancelled', reason)
  queue.totals.cancelled = queue.totals.cancelled + 1
  if not job.unwinding then terminalStates.addToHistory(queue, job, 0) end
end

function terminalStates.markDead(queue, job, reason, cause)
  endJob(queue, job, 'dead', reason)
  require('dead_letters').add(queue, job, cause or reason)
  -- The death of a notice sends none, so that queues which name each other cannot loop.
  if queue.rules.onDead and not job.deathNotice then
    local message = {type = 'death', id = job.id, entry = job.entry, reason = reason, cause = job.cause, time = call.now}
    message.header = require('records').getHeader(queue, job.id)
    require('outbox').append(queue, queue.rules.onDead .. '#', message, 4 + #message.header / 1024)
  end
end

function terminalStates.getExpiryReason(job)
  return job.expires == job.deadlineAt and 'deadline-exceeded' or 'too-late'
end

-- Ends a job that did not start in time. A job that has had an attempt, or has missed its deadline, must stay visible, so it
-- becomes dead.
function terminalStates.markExpired(queue, job)
  local reason = terminalStates.getExpiryReason(job)
  if job.attempts or reason == 'deadline-exceeded' then terminalStates.markDead(queue, job, reason) else terminalStates.markCancelled(queue, job, 'expired') end
end

-- Cancels an unfinished job. A running job ends only when its handler has returned, so that no other job overlaps it.
function terminalStates.cancelJob(queue, job, reason)
  if job.state == 'running' then
    job.cancelling = reason
    jobs.save(queue, job)
    require('leases').invalidateVersion(queue, require('claim_token').getWorker(job.token))
  else
    require('state_indexes').remove(queue, job)
    terminalStates.markCancelled(queue, job, reason)
  end
end

-- Deletes a job in any state but running.
function terminalStates.deleteJob(queue, job)
  if job.workflow then require('workflow_end').abandon(queue, job) end
  if job.state == 'dead' then
    if queue.meta.parentLinks then require('parent_links').addChanges(queue, {job.id}, 'deleted') end
    require('dead_letters').remove(queue, job)
  elseif not jobs.isFinished(job) then
    require('state_indexes').remove(queue, job)
    endJob(queue, job, 'cancelled', 'deleted')
  end
  jobs.setState(queue, job, 'deleted')
  require('attempt_data').deleteAll(queue, job)
  jobs.evict(queue, job.id)
  require('records').splitPack(queue, job.id)
  require('records').delete(queue, {job.id})
  write('HDEL', queue.prefix .. KEY.status, job.id)
  if queue.meta.hasResults then write('HDEL', queue.prefix .. KEY.results, job.id) end
end

return terminalStates
