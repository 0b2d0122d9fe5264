-- A worker's call to one or more queues (see multi_queue.lua): applies attempt reports, runs maintenance, and claims jobs.
-- Request, for each queue: worker, sequence, leaseMillis; leaseVersion and settingsVersion, as last received; successes
--   (see success_fast_path.lua) and reports (see attempt_reports.lua), with reportCount; permits, prefetch, maxBytes, suspect
--   and cold (see claims.lua); leaving, once the worker takes no more jobs; polling, if it needs no notification after a claim.
-- Response, for each queue: ids and statuses of the claimed jobs, whose token is worker/sequence/appliedAt; fields, which hold
--   their records, if not their ids; valuesAt, the first of the attachments that have their values, or valuesKey, the hash to read
--   them from; staleIds; idle, if a notification will follow when there is work; urgent, if waiting jobs or watchers may depend
--   on the next report; claimable; suspects; wakeAt; leaseVersion; diverged, if the worker must
--   reconcile its jobs; settingsVersion and settings, if they have changed; workerLostDeaths, to add to the time series.
-- Writes: meta, running, leases, status, results, history, idleWorkers, and what reports, maintenance and cleanup write.
-- Retry: applies nothing again, and returns those jobs of the first claim that are still the worker's.
local call = require('call')
local claims = require('claims')
local idleWorkers = require('idle_workers')
local leases = require('leases')
local queueLimits = require('queue_limits')
local transaction = require('queue_transaction')
local workerCalls = require('worker_calls')

local function formatToken(request, time)
  return string.format('%s/%d/%d', request.worker, request.sequence, time)
end

local function updateIdleWorkers(queue, request, idle, claimable)
  if idle then
    idleWorkers.add(queue, request.worker)
  elseif queue.meta.hasIdle then
    idleWorkers.remove(queue, request.worker)
    if claimable or request.leaving then idleWorkers.wakeOne(queue) end
  end
end

local function commitAndRespond(queue, request, lease, claim, inline)
  local meta, ids = queue.meta, claim.ids
  leases.renew(queue, lease, request.leaseMillis)
  meta.served = true
  local claimable = queueLimits.hasClaimableJobs(queue)
  local idle = not claimable and #ids < request.permits and not request.leaving
  updateIdleWorkers(queue, request, idle and not (request.polling and ids[1]), claimable)
  local _, unblockedAt = queueLimits.getAllowance(queue)
  local workerLostDeaths = meta.workerLostDeaths
  meta.workerLostDeaths = nil
  transaction.commit(queue)

  local wakeAt = meta.untidy and call.now or math.min(meta.alarm or NEVER, unblockedAt or NEVER)
  local response = {
    ids = ids[1] and table.concat(ids), statuses = claim.statuses or nil, idle = idle or nil, claimable = claimable or nil,
    urgent = idle and (queue.counts.waiting > 0 or meta.watched) or nil, workerLostDeaths = workerLostDeaths,
    suspects = meta.suspects, wakeAt = wakeAt < NEVER and wakeAt or nil, leaseVersion = lease.jobs > 0 and lease.version or nil,
  }
  if ids[1] then workerCalls.addRecords(queue, response, ids, inline) end
  workerCalls.addSettings(queue, response, request.settingsVersion)
  return response
end

local function ackAndClaim(request)
  local queue = transaction.open(request.queue)
  local lease, claim = leases.get(queue, request.worker), claims.create(false)
  local diverged = lease.version ~= request.leaseVersion or (lease.jobs > 0 and not lease.version)
  -- The caller is alive, so maintenance must not find its lease expired.
  leases.renew(queue, lease, request.leaseMillis)
  local staleIds = workerCalls.applyReports(queue, request)
  transaction.runMaintenanceIfDue(queue)
  if not lease.revoked and (queueLimits.hasClaimableJobs(queue) or queue.meta.suspects) then
    claim.token = formatToken(request, call.now)
    claims.take(queue, claim, request)
    leases.addJobs(queue, request.worker, #claim.ids)
  end
  lease.version = lease.jobs > 0 and not lease.revoked and request.sequence or nil
  local response = commitAndRespond(queue, request, lease, claim, workerCalls.fitsInline(#claim.ids, claim.bytes))
  response.staleIds, response.diverged = staleIds, diverged or nil
  -- Each KiB of large records counts as a job, which bounds the response.
  return response, {response.ids or '', staleIds}, request.reportCount + #claim.ids * (queue.groups and BATCH_SIZE / SLOW_BATCH_SIZE or 1) + claim.bytes / 1024
end

-- A field that is read outside Lua may be deleted in between. The client then retries, so a retry reads all of them inline.
local function repeatClaim(request, outcome, appliedAt)
  local queue = transaction.open(request.queue)
  local lease, claim = leases.get(queue, request.worker), workerCalls.restoreClaim(queue, formatToken(request, appliedAt), outcome[1])
  local response = commitAndRespond(queue, request, lease, claim, true)
  -- The first response may have been the one that said so.
  response.staleIds, response.diverged = outcome[2], true
  return response
end

return require('multi_queue').applyOnce(ackAndClaim, repeatClaim)
