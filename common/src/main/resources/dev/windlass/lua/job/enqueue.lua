-- Stores batches of jobs in one or more queues (see multi_queue.lua).
-- Request, for each queue: ids; firstField and lastField, the range of ARGV with fields and values for the hash `records`,
--   which are packs if `packed`; partSizes, the sizes of the
--   callers' parts if there are several, of which each stops at its first rejection; and either options, a table or false for
--   each job, or keys and contentDigests if every job has an idempotency key and no other option.
-- Response, for each queue: true if every job was simply added to a registered queue that has had a worker; else neverServed,
--   unregistered, maxWaiting, and exceptions, which are {index, rejection} or {index, id, state, duplicate}.
-- Writes: meta, records, status, the state indexes, uniqueKeys, idempotencyKeys, and what maintenance and cleanup write.
-- Retry: returns the first response. When Redis is out of memory, only a retry is accepted.
local enqueueFastPath = require('enqueue_fast_path')

local function enqueue(request)
  if enqueueFastPath.tryAppendJobs(request) then return true, true, #request.ids end
  local queueState, transaction = require('queue_state'), require('queue_transaction')
  local queue = transaction.open(request.queue)
  -- A job that has become due goes before one that is enqueued now.
  transaction.runMaintenanceIfDue(queue)
  local exceptions = not enqueueFastPath.tryAddJobs(queue, request) and require('enqueue_slow_path').addJobs(queue, request)
  local unregistered, served, maxWaiting = queueState.markRegistered(queue), queue.meta.served, queue.rules.maxWaiting
  transaction.notifyAndCommit(queue)
  local response = served and not (exceptions or unregistered)
    or {neverServed = not served, unregistered = unregistered, maxWaiting = maxWaiting, exceptions = exceptions or nil}
  return response, response, #request.ids
end

require('request_dedup').checkMemory()
return require('multi_queue').applyOnce(enqueue)
