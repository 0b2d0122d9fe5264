-- Applies handlers' workflow updates, in one or more queues (see multi_queue.lua), if their claim tokens are current.
-- Request, for each queue: attempts, each {id, token, updates}; workflow_updates.lua describes an update.
-- Response, for each queue: for each attempt 'saved', 'stale', 'out-of-memory', or why an update was rejected.
-- Writes: meta, status, running, attemptData, outbox, outboxEntries, and what cleanup writes.
-- Retry: returns the first response.
local jobs = require('jobs')
local transaction = require('queue_transaction')
local workflowUpdates = require('workflow_updates')

local function saveUpdates(request)
  local queue, ids, results = transaction.open(request.queue), {}, {}
  for i, attempt in ipairs(request.attempts) do ids[i] = attempt.id end
  local cache = jobs.load(queue, ids)
  for i, attempt in ipairs(request.attempts) do
    local job = cache[attempt.id]
    results[i] = not (job and job.token == attempt.token) and 'stale' or workflowUpdates.apply(queue, job, attempt.updates) or 'saved'
  end
  transaction.commit(queue)
  return results, results, #ids
end

return require('multi_queue').applyOnce(saveUpdates)
