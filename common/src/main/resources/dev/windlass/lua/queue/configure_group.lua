-- Changes the settings of one group.
-- Request: group, its stored name; name, as users write it; fields, a list of {name, value}, with no value to remove the
--   setting; declaring and applying, as for configure_queue.lua; closeCircuit; maxConfigured and maxDeclared, limits on groups.
-- Response: changed, the names of the fields that changed; unlisted; or full, if a limit prevented the change.
-- Writes: groupSettings, declaredGroups, groups, openCircuits, the round-robin, meta, and what cleanup writes.
-- Retry: returns the first response.
local call = require('call')
local groups = require('groups')
local queueState = require('queue_state')
local run = require('commands').run

local request = call.request

local function readSettings(key)
  local packed = run('HGET', key, request.group)
  return packed and cmsgpack.unpack(packed) or {name = request.name}
end

local function isEmpty(settings)
  return not (settings.maxRunning or settings.rateLimit or settings.paused)
end

local function writeSettings(key, settings)
  if isEmpty(settings) then run('HDEL', key, request.group) else run('HSET', key, request.group, cmsgpack.pack(settings)) end
end

local function exceedsLimit(key, settings, maxCount)
  return not isEmpty(settings) and run('HLEN', key) >= maxCount and run('HEXISTS', key, request.group) == 0
end

local function areEqual(first, second)
  if type(first) == 'table' and type(second) == 'table' then return first.count == second.count and first.millis == second.millis end
  return first == second
end

return require('queue_transaction').applyOnce(function(queue)
  local settingsKey, declaredKey = queue.prefix .. KEY.groupSettings, queue.prefix .. KEY.declaredGroups
  local settings, declared, changedNames = readSettings(settingsKey), readSettings(declaredKey), {}
  for _, field in ipairs(request.fields) do
    local takesEffect = not (request.declaring and areEqual(declared[field.name], field.value))
    if takesEffect and not areEqual(settings[field.name], field.value) then
      settings[field.name], changedNames[#changedNames + 1] = field.value, field.name
    end
    if request.declaring or request.applying then declared[field.name] = field.value end
  end
  if exceedsLimit(settingsKey, settings, request.maxConfigured) or exceedsLimit(declaredKey, declared, request.maxDeclared) then
    return {full = true}
  end
  writeSettings(settingsKey, settings)
  writeSettings(declaredKey, declared)
  require('group_settings').updateCount(queue)
  if request.closeCircuit then require('circuit_breaker').close(queue, groups.get(queue, request.group), request.group) end
  require('round_robin').notifyPermitReleased(queue, request.group)
  return {changed = changedNames, unlisted = #changedNames > 0 and queueState.markRegistered(queue)}
end)
