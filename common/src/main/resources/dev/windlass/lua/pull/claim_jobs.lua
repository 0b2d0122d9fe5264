-- An API process's call to one or more queues (see multi_queue.lua): runs maintenance, and claims jobs for pull workers.
-- Request, for each queue: claims, each {worker, maxJobs, leaseMillis, expiryFailsAttempt}; maxBytes (see claims.lua); poller, the
--   process's name among the idle workers; listening, if it has long polls; handOff, if it was woken and has none; settingsVersion,
--   as last received; newTokenKey, for a queue that has no key; countedWorkers.
-- Response, for each queue: claims, each {token, jobCount, runningCount}, fewer than requested if the rest could not be served; ids,
--   statuses, records and settings of all claims, as in ack_and_claim.lua; tokenKey, which signs the tokens that workers get; idle;
--   claimable; suspects; wakeAt; runningCounts, for countedWorkers; workerLostDeaths and expiredAttempts, for the time series.
-- Writes: meta, running, leaseDeadlines, leaseCounts, idleWorkers, and what claims, maintenance and cleanup write.
-- Retry: claims nothing again, and returns those jobs of the first call that are still claimed.
local call = require('call')
local claims = require('claims')
local idleWorkers = require('idle_workers')
local jobLeases = require('job_leases')
local queueLimits = require('queue_limits')
local transaction = require('queue_transaction')
local workerCalls = require('worker_calls')

local CLAIM_COST_IN_JOBS = 5

local function takeJobs(queue, request, maxBytes)
  local worker, suspectCount = request.worker, queue.meta.suspects
  local claim = claims.create(jobLeases.createToken(queue, worker, request.expiryFailsAttempt))
  local suspect = suspectCount and not jobLeases.holdsSuspect(queue, worker)
  claims.take(queue, claim, {permits = request.maxJobs, prefetch = 0, maxBytes = maxBytes, suspect = suspect})
  if claim.ids[1] then
    claim.runningCount = jobLeases.grant(queue, worker, claim.ids, call.now + request.leaseMillis)
    local first = queue.meta.suspects ~= suspectCount and claim.ids[1]
    if first then jobLeases.recordSuspect(queue, worker, first) end
  end
  return claim
end

-- Returns whether a notification will follow when the queue has work.
local function updateIdleWorkers(queue, request, claimable)
  if request.listening and not claimable then
    idleWorkers.add(queue, request.poller)
    return true
  elseif queue.meta.hasIdle then
    idleWorkers.remove(queue, request.poller)
    if claimable or request.handOff then idleWorkers.wakeOne(queue) end
  end
end

local function addJobs(queue, response, servedClaims, inline)
  local ids, statuses = {}, {}
  for i, claim in ipairs(servedClaims) do
    local offset, claimIds = #ids, claim.ids
    for j = 1, #claimIds do ids[offset + j] = claimIds[j] end
    for id, status in pairs(claim.statuses or {}) do statuses[id] = status end
    response.claims[i] = {token = claim.token, jobCount = #claimIds, runningCount = claim.runningCount}
  end
  if not ids[1] then return end
  response.ids, response.statuses, response.tokenKey = table.concat(ids), statuses, queue.meta.tokenKey
  workerCalls.addRecords(queue, response, ids, inline)
end

local function commitAndRespond(queue, request, servedClaims, inline)
  local meta, claimable = queue.meta, queueLimits.hasClaimableJobs(queue)
  local _, unblockedAt = queueLimits.getAllowance(queue)
  local response = {
    claims = {}, claimable = claimable or nil, idle = updateIdleWorkers(queue, request, claimable), suspects = meta.suspects,
    workerLostDeaths = meta.workerLostDeaths, expiredAttempts = meta.expiredAttempts,
  }
  meta.served, meta.workerLostDeaths, meta.expiredAttempts = true, nil, nil
  transaction.commit(queue)

  local wakeAt = meta.untidy and call.now or math.min(meta.alarm or NEVER, unblockedAt or NEVER)
  response.wakeAt = wakeAt < NEVER and wakeAt or nil
  response.runningCounts = request.countedWorkers and redis.call('HMGET', queue.prefix .. KEY.leaseCounts, unpack(request.countedWorkers))
  addJobs(queue, response, servedClaims, inline)
  workerCalls.addSettings(queue, response, request.settingsVersion)
  return response
end

local function claimJobs(request)
  local queue, servedClaims, outcome = transaction.open(request.queue), {}, {}
  local jobCount, byteCount, cost = 0, 0, 0
  transaction.runMaintenanceIfDue(queue)
  for i, claimRequest in ipairs(request.claims) do
    if cost >= BATCH_SIZE or not (queueLimits.hasClaimableJobs(queue) or queue.meta.suspects) then break end
    local claim = takeJobs(queue, claimRequest, request.maxBytes)
    servedClaims[i], outcome[i] = claim, {claim.token, table.concat(claim.ids)}
    jobCount, byteCount = jobCount + #claim.ids, byteCount + claim.bytes
    -- Each KiB of large records counts as a job, which bounds the response.
    local jobCost = (claim.statuses or queue.groups) and BATCH_SIZE / SLOW_BATCH_SIZE or 1
    cost = cost + CLAIM_COST_IN_JOBS + #claim.ids * jobCost + claim.bytes / 1024
  end
  if jobCount > 0 then queue.meta.tokenKey = queue.meta.tokenKey or request.newTokenKey end
  return commitAndRespond(queue, request, servedClaims, workerCalls.fitsInline(jobCount, byteCount)), outcome, cost
end

local function repeatClaims(request, outcome)
  local queue, servedClaims = transaction.open(request.queue), {}
  for i, claim in ipairs(outcome) do servedClaims[i] = workerCalls.restoreClaim(queue, claim[1], claim[2]) end
  return commitAndRespond(queue, request, servedClaims, true)
end

return require('multi_queue').applyOnce(claimJobs, repeatClaims)
