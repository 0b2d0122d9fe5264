-- The settings that single groups have of their own: {name, maxRunning, rateLimit, paused}, by group. `groupSettings` has
-- those in effect, and `declaredGroups` the last declaration. `meta.configuredGroups` counts the former.
local run = require('commands').run

local groupSettings = {}

-- Adds the groups' settings to `queue.groupSettings`.
function groupSettings.load(queue, names)
  local cache = queue.groupSettings or {}
  queue.groupSettings = cache
  for i, packed in ipairs(run('HMGET', queue.prefix .. KEY.groupSettings, unpack(names))) do
    cache[names[i]] = packed and cmsgpack.unpack(packed) or nil
  end
end

function groupSettings.updateCount(queue)
  local count = run('HLEN', queue.prefix .. KEY.groupSettings)
  queue.meta.configuredGroups = count > 0 and count or nil
  if count > 0 then require('queue_state').requireFormat(queue, 2) end
end

-- For a queue that has been deleted: puts the declared settings into effect again.
function groupSettings.restoreDeclared(queue)
  local fields = run('HGETALL', queue.prefix .. KEY.declaredGroups)
  if #fields > 0 then run('HSET', queue.prefix .. KEY.groupSettings, unpack(fields)) end
  groupSettings.updateCount(queue)
end

return groupSettings
