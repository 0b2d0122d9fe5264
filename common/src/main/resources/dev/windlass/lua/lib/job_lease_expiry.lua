-- Ends the attempts of pull workers whose deadline has passed (see job_leases.lua).
local attemptReports = require('attempt_reports')
local claimToken = require('claim_token')
local jobLeases = require('job_leases')
local now = require('call').now
local run = require('commands').run

local jobLeaseExpiry = {}
-- Each expiry is a report of its own, and shares the call with the rest of maintenance and with claims.
local MAX_EXPIRIES_PER_CALL = 50

-- Whether an attempt is the last is for the retry policy to decide, which has then stored an `onExpiry` report.
local function createRetryReport(job, worker)
  local attempt = {worker = worker, started = claimToken.getClaimTime(job.token), ended = now, outcome = 'failed', error = 'the visibility timeout expired'}
  return {ids = {job.id}, token = job.token, decision = 'retry', failed = true, delays = {0}, attempt = cmsgpack.pack(attempt)}
end

-- No API process sees these failures, so the next response to one takes the counts to the time series.
local function countFailure(meta, job)
  local counter = job.state == 'dead' and 'workerLostDeaths' or 'expiredAttempts'
  meta[counter] = (meta[counter] or 0) + 1
end

local function expireLease(queue, job, worker)
  local meta, onExpiry = queue.meta, jobLeases.getData(queue, job.id).onExpiry
  meta.lastExpiredClaimAt = math.max(meta.lastExpiredClaimAt or 0, claimToken.getClaimTime(job.token))
  if onExpiry then
    require('worker_calls').applyReports(queue, onExpiry)
  elseif jobLeases.expiryFailsAttempt(job.token) then
    attemptReports.apply(queue, {createRetryReport(job, worker)})
  else
    return attemptReports.recoverLostJob(queue, job, 'the worker did not extend the lease or report before the lease expired')
  end
  countFailure(meta, job)
end

function jobLeaseExpiry.run(queue)
  local key, idsByWorker = queue.prefix .. KEY.leaseDeadlines, {}
  local ids = run('ZRANGEBYSCORE', key, '-inf', string.format('%d', now), 'LIMIT', '0', MAX_EXPIRIES_PER_CALL)
  for i, job in ipairs(require('jobs').getAll(queue, ids)) do
    local worker = job and job.token and jobLeases.isPullToken(job.token) and claimToken.getWorker(job.token)
    if worker then expireLease(queue, job, worker) end
    -- A deadline without a claim can only result from corruption, and is dropped.
    worker = worker or ''
    idsByWorker[worker] = idsByWorker[worker] or {}
    table.insert(idsByWorker[worker], ids[i])
  end
  for worker, workerIds in pairs(idsByWorker) do jobLeases.remove(queue, worker, workerIds) end
  local first = run('ZRANGE', key, '0', '0', 'WITHSCORES')
  if first[1] then require('queue_state').scheduleMaintenance(queue, tonumber(first[2])) else queue.meta.hasJobLeases = nil end
end

return jobLeaseExpiry
