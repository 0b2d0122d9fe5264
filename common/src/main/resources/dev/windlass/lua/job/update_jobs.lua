-- An operator's change to a batch of jobs.
-- Request: action; targets, which are ids or index entries; state, to change only the jobs that are still in it;
--   record, to give the one replayed job a new payload; keyDigests, by id, and force, for an erase (see erasure.lua).
-- Response: results, for each target 'done', 'missing', 'key-held', 'damaged', a workflow rule (see job_replay.lua)
--   or the state that prevents the action; fewer
--   than requested if the write budget ran out.
-- Writes: any key of the queue.
-- Retry: returns the first response.
local call = require('call')
local commands = require('commands')
local jobs = require('jobs')
local stateIndexes = require('state_indexes')
local terminalStates = require('terminal_states')

local request, now, run, actions = call.request, call.now, commands.run, {}
local MAX_SEARCHED_LIST_LENGTH = 20 * BATCH_SIZE

function actions.cancel(queue, job)
  if jobs.isFinished(job) then return job.state end
  terminalStates.cancelJob(queue, job, 'cancelled')
end

function actions.runNow(queue, job)
  if job.state == 'waiting' then return end
  if job.state ~= 'scheduled' and job.state ~= 'retrying' then return job.state end
  job.due = now
  -- A successor still waits for its predecessor. With a new entry, a bulk change would reach it repeatedly.
  if job.behind then
    stateIndexes.reserveOrder(queue, job)
    return jobs.save(queue, job)
  end
  stateIndexes.remove(queue, job)
  job.expires = nil
  stateIndexes.addByDueTime(queue, job, job.state)
end

function actions.replay(queue, job)
  return require('job_replay').replayJob(queue, job, {record = request.record})
end

function actions.delete(queue, job)
  if job.state == 'running' then return job.state end
  if job.workflow and require('workflow_end').hasPendingCompensations(queue, job) then return 'compensating' end
  terminalStates.deleteJob(queue, job)
end

function actions.erase(queue, job)
  return require('erasure').eraseJob(queue, job, request.keyDigests[job.id], request.force)
end

-- A job with a corrupt status can be changed only through its entry in a sorted index.
local function locateInIndex(queue, job, target)
  local sorted = request.state == 'scheduled' or request.state == 'retrying' or request.state == 'suspended' or request.state == 'dead'
  if not (sorted and run('ZSCORE', queue.prefix .. request.state, target)) then return false end
  job.state, job.entry = request.state, target
  return true
end

-- Whether a job with no status should have one, and so is not in the waiting list under its id. A long list takes too
-- long to search, so there only the traces of a status can show that.
local function hasLostStatus(queue, job, target)
  local prefix, list = queue.prefix, queue.meta.list
  if #target > ID_LENGTH then return true end
  if request.state then return false end
  if list.live + list.gone <= MAX_SEARCHED_LIST_LENGTH then return not run('LPOS', prefix .. KEY.waiting, job.id) end
  return require('fast_path').needsStatusAtClaim(job) or run('ZSCORE', prefix .. KEY.waitingSince, job.id)
    or run('ZSCORE', prefix .. KEY.expiring, job.id)
    or run('HEXISTS', prefix .. KEY.attemptData, require('attempt_data').getField(job.id, 'attempt', 1)) == 1
end

local function findRejection(queue, job, target)
  if not job or job.state == 'deleted' then return 'missing' end
  if jobs.hasNoStatus(job) and hasLostStatus(queue, job, target) then job.corrupt, job.entry = true, nil end
  if job.corrupt and not (job.entry or job.token or locateInIndex(queue, job, target)) then return 'damaged' end
  if request.state and job.state ~= request.state then return job.state end
  -- A job that was replayed and has died again is not the entry that the caller selected.
  if job.state == 'dead' and #target > ID_LENGTH and job.entry ~= target then return job.state end
end

return require('queue_transaction').applyOnce(function(queue)
  local batch, rejections, results = jobs.getAll(queue, request.targets), {}, {}
  -- All jobs are checked first, because the end of one job may move its successor out of the requested state.
  for i, job in ipairs(batch) do rejections[i] = findRejection(queue, job, request.targets[i]) end
  for i, job in ipairs(batch) do
    results[i] = rejections[i] or actions[request.action](queue, job) or 'done'
    if commands.isWriteBudgetExhausted() then break end
  end
  require('waiting_list').trimTombstones(queue)
  return {results = results}
end)
