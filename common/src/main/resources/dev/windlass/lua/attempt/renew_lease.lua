-- Extends a worker's lease.
-- Request: worker, leaseMillis.
-- Response: renewed, which is false if the worker has no lease.
-- Writes: leases. Maintenance is already scheduled for the lease's earlier expiry.
-- Retry: safe.
local call = require('call')
local leases = require('leases')

local queue = require('queue_state').open(call.scope)
local renewed = leases.renew(queue, leases.get(queue, call.request.worker), call.request.leaseMillis)
leases.flush(queue)
return call.respond({renewed = renewed})
