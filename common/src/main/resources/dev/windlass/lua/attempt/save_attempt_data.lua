-- Saves what running attempts store, in one or more queues (see multi_queue.lua), if their claim tokens are current.
-- Request, for each queue: updates, each {id, token, recordSize} and any of steps (a list of records), checkpoint, progress,
--   log, and confirm, which precedes a job's only attempt.
-- Response, for each queue: for each update, whether it was saved; it is not if the job is no longer the caller's.
-- Writes: meta, status, running, attemptData, and what cleanup writes.
-- Retry: returns the first response.
local attemptUpdates = require('attempt_updates')
local jobs = require('jobs')
local transaction = require('queue_transaction')

local function saveUpdates(request)
  local queue, ids, saved = transaction.open(request.queue), {}, {}
  queue.recordSizes = {}
  for i, update in ipairs(request.updates) do ids[i], queue.recordSizes[update.id] = update.id, update.recordSize end
  local cache = jobs.load(queue, ids)
  for i, update in ipairs(request.updates) do
    local job = cache[update.id]
    saved[i] = job and job.token == update.token
    if saved[i] then attemptUpdates.apply(queue, job, update) end
  end
  transaction.commit(queue)
  return saved, saved, #ids
end

return require('multi_queue').applyOnce(saveUpdates)
