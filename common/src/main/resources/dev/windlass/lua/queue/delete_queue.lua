-- Deletes a queue with all its jobs. Its declaration stays, so that a restart does not recreate it, and so do its schedules.
-- The settings return to the declared ones, because a worker that declares them again changes nothing.
-- Request: maxJobCount, the most unfinished and dead jobs to delete; expectedEnqueuedTotal, the queue's total when they were
--   counted; declared, as read_queue.lua returned it, and declaredFields, its settings as configure_queue.lua takes them.
-- Response: jobCount, if it exceeds maxJobCount or may include newer jobs; declarationChanged, if `declared` is stale. Both delete nothing.
-- Writes: every key of the queue.
-- Retry: returns the first response.
local call = require('call')
local queueState = require('queue_state')

local RETAINED = {[KEY.meta] = true, [KEY.outcomes] = true, [KEY.outcomeExpiry] = true, [KEY.idleWorkers] = true,
  [KEY.schedules] = true, [KEY.ticks] = true,
  [KEY.parents] = true, [KEY.outbox] = true, [KEY.outboxEntries] = true, [KEY.deliveries] = true, [KEY.declaredGroups] = true}

local request = call.request

local function restoreDeclaredSettings(queue)
  local settings, rules = {}, {}
  for _, field in ipairs(request.declaredFields) do
    settings[field.name], rules[field.name] = field.text, field.rule
    queueState.requireFormat(queue, field.format or 1)
  end
  if not next(settings) then return redis.call('HDEL', queue.prefix .. KEY.meta, 'settings', 'rules') end
  redis.call('HSET', queue.prefix .. KEY.meta, 'settings', cmsgpack.pack(settings), 'rules', cmsgpack.pack(rules))
  queue.meta.settingsVersion = call.sender .. '/' .. call.number
end

return require('queue_transaction').applyOnce(function(queue)
  local counts, prefix = queue.counts, queue.prefix
  local jobCount = counts.scheduled + counts.waiting + counts.running + counts.retrying + counts.suspended + counts.dead
  local hasNewJobs = jobCount > 0 and queue.totals.enqueued ~= (request.expectedEnqueuedTotal or queue.totals.enqueued)
  if hasNewJobs or jobCount > (request.maxJobCount or jobCount) then return {jobCount = jobCount} end
  if (redis.call('HGET', prefix .. KEY.meta, 'declared') or nil) ~= request.declared then return {declarationChanged = true} end
  for _, worker in ipairs(redis.call('HKEYS', prefix .. KEY.leases)) do call.publish('worker:' .. worker, queue.name) end
  if queue.meta.watched then call.publish('ended', table.concat(redis.call('SRANDMEMBER', prefix .. KEY.watched, 10 * BATCH_SIZE))) end
  for _, suffix in ipairs(ALL_QUEUE_KEYS) do
    if not RETAINED[suffix] then redis.call('UNLINK', prefix .. suffix) end
  end
  queueState.create(queue)
  local meta = queueState.newMeta()
  meta.hasIdle, meta.owner = queue.meta.hasIdle, queue.meta.owner
  local previousMeta = queue.meta
  queue.meta, queue.counts, queue.totals = meta, meta.counts, meta.totals
  require('parent_links').continueAfterDeletion(queue, previousMeta)
  restoreDeclaredSettings(queue)
  require('group_settings').restoreDeclared(queue)
  return {}
end)
