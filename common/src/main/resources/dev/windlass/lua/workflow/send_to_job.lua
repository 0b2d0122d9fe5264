-- A client's change to one job's workflow state.
-- Request: id, or unique, the digest of a unique key; dedupKey, which makes the change idempotent within the queue's window;
--   and either signal, {key, waitKey, name, value}, or batch, {key, name, prefix}, with close or with queue, jobs and count.
-- Response: rejection, with state or queue where they explain it; or id and duplicate, and for added jobs prefix and first.
-- Writes: meta, status, attemptData, the state indexes, idempotencyKeys, outbox, outboxEntries, and what cleanup writes.
-- Retry: returns the first response. When Redis is out of memory, only a retry is accepted.
local call = require('call')
local childBatches = require('child_batches')
local commands = require('commands')
local entries = require('workflow_entries')
local idempotency = require('idempotency')
local jobs = require('jobs')
local limits = require('workflow_limits')
local suspension = require('suspension')

local request = call.request

local function addSignal(queue, job, signal)
  if (job.signalBacklog or 0) >= limits.MAX_SIGNAL_BACKLOG then return {rejection = 'backlog-full', id = job.id} end
  if not entries.canStoreValue(job, signal.value) then return {rejection = 'too-much-data', id = job.id} end
  local entry = {type = 'signal', name = signal.name, receivedAt = call.now}
  suspension.requireStatusAtClaim(queue, job)
  entries.add(queue, job, signal.key, entry)
  entries.setValue(queue, job, signal.key, entry, signal.value)
  job.signalBacklog = (job.signalBacklog or 0) + 1
  suspension.notify(queue, job, signal.waitKey)
  return {id = job.id}
end

local function updateBatch(queue, job, batch)
  local entry = entries.find(queue, job, batch.key)
  if not entry then
    suspension.requireStatusAtClaim(queue, job)
    entry = childBatches.createEntry(queue, job, batch.key, {kind = 'openBatch', name = batch.name, prefix = batch.prefix})
  end
  if batch.close then
    entry.open = nil
    childBatches.saveEntry(queue, job, batch.key, entry)
    return {id = job.id}
  end
  local first = entry.total
  local rejection = not entry.open and 'closed' or childBatches.findRejection(entry, batch)
  if rejection then return {rejection = rejection, queue = entry.queue} end
  childBatches.addJobs(queue, job, batch.key, entry, batch)
  return {id = job.id, prefix = entry.prefix, first = first}
end

local function applyChange(queue)
  local job = request.unique and jobs.findByUniqueKey(queue, request.unique) or request.id and jobs.get(queue, request.id)
  if not job then return {rejection = 'missing'} end
  if job.corrupt then return {rejection = 'corrupt', id = job.id} end
  local change = request.signal or request.batch
  local entry = entries.find(queue, job, change.key)
  if entry and (request.signal or (change.close and not entry.open)) then return {id = job.id, duplicate = true} end
  -- A dead job may yet be replayed.
  if jobs.isFinished(job) and (job.state ~= 'dead' or job.compensated) then return {rejection = 'ended', id = job.id, state = job.state} end
  if not entry and entries.count(job) >= limits.MAX_ENTRIES then return {rejection = 'too-many-entries', id = job.id} end
  return (request.signal and addSignal or updateBatch)(queue, job, change)
end

local function applyChangeOnce(queue)
  local stored = request.dedupKey and commands.run('HGET', queue.prefix .. KEY.idempotencyKeys, request.dedupKey)
  local response, reused = idempotency.findJobId(stored, request)
  if reused then return {rejection = 'key-reused'} end
  if response then
    response.duplicate = true
    return response
  end
  response = applyChange(queue)
  if request.dedupKey and not response.rejection then
    local expires = call.now + queue.rules.idempotencyWindow
    idempotency.storeKey(queue, request.dedupKey, cmsgpack.pack(response, request.contentDigest or false, expires), expires)
  end
  return response
end

if not require('queue_state').open(call.scope).exists then return call.respond({rejection = 'missing'}) end
require('request_dedup').checkMemory()
return require('queue_transaction').applyOnce(applyChangeOnce)
