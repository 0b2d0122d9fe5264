-- Finds out how a pull worker's claim ended, so that a repeated report can be told from a late one. It reads what the job
-- stores anyway, so a report that is sent once costs nothing more.
local attemptData = require('attempt_data')
local run = require('commands').run

local endedClaims = {}
local MAX_SEARCHED_RECORDS = 4

-- Returns the outcome in the attempt's record; 'released' if the claim left no record; 'reported' if the job has left the
-- history and no lease as recent as this one has expired, so that only a report can have ended the claim; or 'unknown'.
-- The second value says whether that record is the job's latest.
function endedClaims.findOutcome(queue, id, worker, claimedAt)
  local job = require('jobs').get(queue, id)
  if not job then return claimedAt > (queue.meta.lastExpiredClaimAt or 0) and 'reported' or 'unknown' end
  if job.state == 'succeeded' and job.worker == worker and job.started == claimedAt then return 'succeeded' end
  for index = job.attempts or 0, 1, -1 do
    if index <= job.attempts - MAX_SEARCHED_RECORDS then return 'unknown' end
    local decoded, record = pcall(cmsgpack.unpack, run('HGET', queue.prefix .. KEY.attemptData, attemptData.getField(id, 'attempt', index)))
    if not (decoded and type(record) == 'table' and record.started) then return 'unknown' end
    if record.worker == worker and record.started == claimedAt then return record.outcome, index == job.attempts end
    if record.started < claimedAt then break end
  end
  return 'released'
end

-- Applies a success that follows the expiry of a visibility timeout, if the job is waiting and has had no attempt since, as Amazon
-- SQS deletes a message with its latest receipt handle.
function endedClaims.applyLateSuccess(queue, id, worker, claimedAt)
  local job, outcome, isLatest = require('jobs').get(queue, id), endedClaims.findOutcome(queue, id, worker, claimedAt)
  if not (isLatest and outcome == 'failed' and job.state == 'waiting') then return end
  require('state_indexes').remove(queue, job)
  job.worker, job.started = worker, claimedAt
  require('terminal_states').markSucceeded(queue, job, 0)
end

return endedClaims
