-- A worker has one lease on a queue while it holds jobs there. A lease's `version` is the sequence number of the worker's
-- latest call. Any other change to the worker's jobs clears the version, which makes the worker reconcile.
local call = require('call')
local commands = require('commands')
local queueState = require('queue_state')

local leases = {}

-- Returns the worker's lease, with no jobs if none is stored.
function leases.get(queue, worker)
  queue.leases = queue.leases or {}
  local lease = queue.leases[worker]
  if not lease then
    local packed = redis.call('HGET', queue.prefix .. KEY.leases, worker)
    lease = packed and cmsgpack.unpack(packed) or {jobs = 0, version = nil, expires = nil, grace = nil}
    queue.leases[worker] = lease
  end
  return lease
end

function leases.addJobs(queue, worker, jobCount)
  local lease = leases.get(queue, worker)
  lease.jobs, lease.changed = lease.jobs + jobCount, lease.changed or jobCount ~= 0
end

-- Returns false if the worker has no lease to renew.
function leases.renew(queue, lease, leaseMillis)
  if lease.jobs == 0 or lease.revoked then return false end
  lease.expires, lease.grace, lease.lapsed, lease.changed = call.now + leaseMillis, math.ceil(leaseMillis / 5), nil, true
  queueState.scheduleMaintenance(queue, lease.expires)
  return true
end

-- Makes a worker reconcile its jobs, because one has been cancelled.
function leases.invalidateVersion(queue, worker)
  local lease = leases.get(queue, worker)
  if lease.version then
    lease.version, lease.changed = nil, true
    call.publish('worker:' .. worker, queue.name)
  end
end

-- Stores the leases whose `changed` is set. That field is not stored.
function leases.flush(queue)
  for worker, lease in pairs(queue.leases) do
    if lease.changed then
      lease.changed = nil
      if lease.jobs > 0 then
        commands.run('HSET', queue.prefix .. KEY.leases, worker, cmsgpack.pack(lease))
      else
        commands.run('HDEL', queue.prefix .. KEY.leases, worker)
      end
    end
  end
end

return leases
