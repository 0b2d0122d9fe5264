-- Runs the maintenance and cleanup of a queue that no worker calls.
-- Request: empty.
-- Response: more, if there is more to do now; alarm, the time of the next maintenance; workerLostDeaths, to add
--   to the time series.
-- Writes: any key of the queue.
-- Retry: safe.
local call = require('call')
local idleWorkers = require('idle_workers')
local transaction = require('queue_transaction')

local queue = require('queue_state').open(call.scope)
local meta = queue.meta
if not queue.exists then return call.respond({}) end
transaction.runMaintenanceIfDue(queue)
meta.tidyAt = nil
idleWorkers.removeAbandoned(queue)
if meta.hasIdle and require('queue_limits').hasClaimableJobs(queue) then idleWorkers.wakeOne(queue) end
local workerLostDeaths = meta.workerLostDeaths
meta.workerLostDeaths = nil
transaction.commit(queue)
return call.respond({more = meta.untidy or (meta.alarm or NEVER) <= call.now, alarm = meta.alarm, workerLostDeaths = workerLostDeaths})
