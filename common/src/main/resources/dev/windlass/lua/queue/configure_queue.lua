-- Changes a queue's settings, or pauses or resumes it. Resuming also closes its circuit.
-- Request: fields, a list of {name, text, rule, format}, with no text to restore the default; paused; declaring, if a field takes
--   effect only where it differs from the last declaration; applying, if it always takes effect and also counts as a
--   declaration; owner, to record with either.
-- Response: changed, the names of the fields that changed; unlisted; listed.
-- Writes: meta, and what cleanup writes.
-- Retry: returns the first response.
local call = require('call')
local queueState = require('queue_state')

local request = call.request

return require('queue_transaction').applyOnce(function(queue)
  local meta, metaKey = queue.meta, queue.prefix .. KEY.meta
  local stored = redis.call('HMGET', metaKey, 'settings', 'declared', 'rules')
  local settings, declared = stored[1] and cmsgpack.unpack(stored[1]) or {}, stored[2] and cmsgpack.unpack(stored[2]) or {}
  local changedNames, takesEffect = {}, not (request.declaring and stored[2])
  queue.rules = queueState.decodeRules(stored[3])
  for _, field in ipairs(request.fields) do
    local text = field.text or 'null'
    if not request.declaring or declared[field.name] ~= text then
      takesEffect = true
      if settings[field.name] ~= field.text then changedNames[#changedNames + 1] = field.name end
      settings[field.name], queue.rules[field.name] = field.text, field.rule
      queueState.requireFormat(queue, field.format or 1)
    end
    if request.declaring or request.applying then declared[field.name] = text end
  end
  if request.declaring or request.applying then redis.call('HSET', metaKey, 'declared', cmsgpack.pack(declared)) end
  if #changedNames > 0 then
    redis.call('HSET', metaKey, 'settings', cmsgpack.pack(settings), 'rules', cmsgpack.pack(queue.rules))
    meta.settingsVersion, meta.tidyAt = call.sender .. '/' .. call.number, nil
    require('round_robin').reviewBlocked(queue)
    -- This wakes a worker that sleeps until the old limit allows a start.
    queueState.scheduleMaintenance(queue, call.now)
  end
  if request.paused ~= nil then meta.paused = request.paused or nil end
  if request.paused == false or not queue.rules.circuitBreaker then meta.circuit = nil end
  meta.owner = request.owner or meta.owner
  return {changed = changedNames, unlisted = takesEffect and queueState.markRegistered(queue), listed = meta.listed}
end)
