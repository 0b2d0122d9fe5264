-- The transitions out of `running`. Each checks the claim token first, so a stale worker changes nothing.
local attemptData = require('attempt_data')
local call = require('call')
local claimToken = require('claim_token')
local commands = require('commands')
local jobs = require('jobs')
local leases = require('leases')
local stateIndexes = require('state_indexes')
local terminalStates = require('terminal_states')

local attemptReports = {}
local LOSSES_UNTIL_SUSPECT, LOSSES_UNTIL_DEAD = 2, 5
local MAX_ERROR_BYTES_WHEN_OUT_OF_MEMORY = 200
local ENCRYPTED_MARKER = 255

local function removeFromWorker(queue, job)
  commands.write('HDEL', queue.prefix .. KEY.running, job.id)
  leases.addJobs(queue, claimToken.getWorker(job.token), -1)
  job.token, job.confirmed = nil, nil
end

-- `expiresIn` applies to the first attempt only, and a schedule's `startWithin` and a deadline to every attempt.
local function recordAttempt(queue, job, record)
  attemptData.addAttemptRecord(queue, job, record)
  if job.schedule then
    local attempt = cmsgpack.unpack(record)
    job.took = attempt.ended - attempt.started
  else
    job.expires = nil
  end
  if job.deadlineAt or queue.rules.deadline then require('deadlines').apply(queue, job, call.now) end
end

local function truncateError(record)
  local attempt = cmsgpack.unpack(record)
  if attempt.error and #attempt.error > MAX_ERROR_BYTES_WHEN_OUT_OF_MEMORY and string.byte(attempt.error) == ENCRYPTED_MARKER then
    attempt.error = 'the error was not stored, because Redis was out of memory'
  end
  attempt.error, attempt.stackTrace = attempt.error and string.sub(attempt.error, 1, MAX_ERROR_BYTES_WHEN_OUT_OF_MEMORY), nil
  return cmsgpack.pack(attempt)
end

local function scheduleNextAttempt(queue, job, state, delayMillis, cause)
  if job.holds then
    local groups = require('groups')
    if not groups.keepsPermitBetweenAttempts(queue, job) then groups.releaseJobPermit(queue, job) end
  end
  job.due, job.requeuedAt = call.getTimeAfter(delayMillis), nil
  if job.expires and job.due >= job.expires then return terminalStates.markDead(queue, job, terminalStates.getExpiryReason(job), cause) end
  stateIndexes.addByDueTime(queue, job, state)
end

local function throttleUntil(queue, job, time)
  if job.group and not job.schedule then return require('groups').throttleUntil(queue, job.group, time) end
  queue.meta.heldUntil = math.max(time, queue.meta.heldUntil or 0)
end

local function applySuccess(queue, job, status, result)
  job.worker, job.started, job.ended = status.worker, status.started, status.ended
  if result then
    commands.write('HSET', queue.prefix .. KEY.results, job.id, result)
    queue.meta.hasResults = true
  end
  terminalStates.markSucceeded(queue, job, #(result or ''))
end

local function applyReport(queue, job, report, index)
  queue.reportedToken = report.token
  removeFromWorker(queue, job)
  local decision, delayMillis = report.decision, report.delays and report.delays[index]
  local circuitBreaker = (queue.rules.circuitBreaker or queue.rules.groupCircuitBreaker) and require('circuit_breaker')
  -- A job that suspends may take days to succeed, so its attempt counts as a success.
  if circuitBreaker and (decision == 'succeed' or report.suspension) then circuitBreaker.recordSuccess(queue, job.group) end
  if decision == 'succeed' then return applySuccess(queue, job, report.status, report.results[index]) end
  if (report.suspension or report.reason == 'child-failed') and require('workflow_updates').applyReport(queue, job, report) then return end
  if report.attempt then
    recordAttempt(queue, job, call.outOfMemory and truncateError(report.attempt) or report.attempt)
    job.suspect = nil
  end
  if report.failed then
    queue.totals.failedAttempts = queue.totals.failedAttempts + 1
    local isRetryable = decision == 'retry' or report.reason == 'attempts-exhausted'
    if circuitBreaker and isRetryable and circuitBreaker.recordFailure(queue, job) then
      decision, delayMillis = 'retry', 0
    else
      job.failed = (job.failed or 0) + 1
    end
  end
  if report.throttle then throttleUntil(queue, job, call.getTimeAfter(delayMillis)) end

  if job.cancelling then
    terminalStates.markCancelled(queue, job, job.cancelling)
  elseif decision == 'die' then
    terminalStates.markDead(queue, job, report.reason, report.cause)
  elseif decision == 'requeue' or (not report.attempt and job.expires and call.getTimeAfter(delayMillis) >= job.expires) then
    -- A job that was postponed unstarted, for lack of its encryption key, must stay available to other workers until it expires.
    stateIndexes.addWaiting(queue, job, true)
  else
    scheduleNextAttempt(queue, job, decision == 'retry' and 'retrying' or 'scheduled', delayMillis, report.cause)
  end
end

local function loadJobs(queue, reports)
  local ids, groupNames = {}, {}
  for _, report in ipairs(reports) do
    for _, id in ipairs(report.ids) do ids[#ids + 1] = id end
  end
  local cache = jobs.load(queue, ids)
  for _, id in ipairs(ids) do groupNames[#groupNames + 1] = cache[id] and cache[id].group or nil end
  if #groupNames > 0 then require('groups').load(queue, groupNames) end
  return cache
end

-- Applies reports {ids, token, decision, ...}, where `decision` comes from the worker's retry policy.
-- Returns the ids whose token is stale, or nil if there are none.
function attemptReports.apply(queue, reports)
  local cache, staleIds = loadJobs(queue, reports), {}
  for _, report in ipairs(reports) do
    for i, id in ipairs(report.ids) do
      local job = cache[id]
      if not job or job.token ~= report.token then
        staleIds[#staleIds + 1] = id
      elseif report.unknown and job.confirmed then
        -- The worker once confirmed this claim, so the job's only attempt may have run.
        attemptReports.recoverLostJob(queue, job, 'Redis lost the report of how this attempt ended')
      else
        applyReport(queue, job, report, i)
      end
    end
  end
  return staleIds[1] and staleIds
end

-- Takes a job from a lost worker. That uses no attempt, but a job that keeps losing workers may be what kills them.
function attemptReports.recoverLostJob(queue, job, reason)
  local worker, started = claimToken.getWorker(job.token), claimToken.getClaimTime(job.token)
  removeFromWorker(queue, job)
  recordAttempt(queue, job, cmsgpack.pack({worker = worker, started = started, ended = call.now, outcome = 'worker-lost', error = reason}))
  job.lost = (job.lost or 0) + 1
  if job.cancelling then
    terminalStates.markCancelled(queue, job, job.cancelling)
  elseif job.lost >= LOSSES_UNTIL_DEAD or jobs.isAtMostOnce(queue, job) then
    terminalStates.markDead(queue, job, 'worker-lost')
    -- No worker reports this attempt, so the next response to a worker or the scheduler takes the count to the time series.
    queue.meta.workerLostDeaths = (queue.meta.workerLostDeaths or 0) + 1
  else
    job.suspect = job.lost >= LOSSES_UNTIL_SUSPECT or nil
    stateIndexes.addWaiting(queue, job, true)
  end
end

return attemptReports
