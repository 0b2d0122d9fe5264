-- Revokes expired leases, and takes back their jobs.
local now = require('call').now
local leases = require('leases')
local run = require('commands').run
local scheduleMaintenance = require('queue_state').scheduleMaintenance

local leaseRecovery = {}

-- A lease is revoked only if it is still expired a grace period after it was first seen expired (`lapsed`). After a Redis
-- outage every lease has expired, and the grace period lets the workers renew.
local function revokeIfExpired(queue, lease)
  if lease.jobs == 0 or lease.revoked then return end
  if lease.expires > now then
    scheduleMaintenance(queue, lease.expires)
  elseif lease.lapsed and now >= lease.lapsed + lease.grace then
    lease.revoked, lease.version, lease.changed, queue.meta.recoveryCursor = true, nil, true, '0'
  else
    lease.lapsed, lease.changed = lease.lapsed or now, true
    scheduleMaintenance(queue, lease.lapsed + lease.grace)
  end
end

local function recoverJobs(queue, workers)
  local claimToken, meta, lostIds = require('claim_token'), queue.meta, {}
  local page = run('HSCAN', queue.prefix .. KEY.running, meta.recoveryCursor, 'COUNT', BATCH_SIZE / 2)
  for i = 1, #page[2], 2 do
    local id, mark = page[2][i], page[2][i + 1]
    if id ~= '' and leases.get(queue, claimToken.getWorker(mark)).revoked then lostIds[#lostIds + 1] = id end
  end
  for _, job in ipairs(require('jobs').getAll(queue, lostIds, 'running')) do
    if job.token then require('attempt_reports').recoverLostJob(queue, job, 'the worker stopped renewing its lease') end
  end
  meta.recoveryCursor = page[1] ~= '0' and page[1] or nil
  if meta.recoveryCursor then return scheduleMaintenance(queue, now) end
  for _, worker in ipairs(workers) do
    local lease = leases.get(queue, worker)
    if lease.revoked then leases.addJobs(queue, worker, -lease.jobs) end
  end
end

function leaseRecovery.run(queue)
  local workers = run('HKEYS', queue.prefix .. KEY.leases)
  for _, worker in ipairs(workers) do revokeIfExpired(queue, leases.get(queue, worker)) end
  if queue.meta.recoveryCursor then recoverJobs(queue, workers) end
end

return leaseRecovery
