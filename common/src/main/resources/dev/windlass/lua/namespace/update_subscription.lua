-- Sets the queues that an event type goes to, or with none, deletes the subscription. A declaration speaks for one declarer:
-- it adds the queues that it did not name last time, removes those that it no longer names, and leaves the rest.
-- Request: type, queues, owner; declaring or applying, as in configure_queue.lua, with declarer;
--   expectedQueues, which must be the stored queues for the change to apply.
-- Response: changed, existed; or conflict.
-- Writes: subscriptions, declaredSubscriptions.
-- Retry: returns the first response.
local call = require('call')
local keys = require('keys')

local request = call.request
local function unpackOrDefault(packed, default)
  return packed and cmsgpack.unpack(packed) or default
end

local function toSet(names)
  local set = {}
  for _, name in ipairs(names) do set[name] = true end
  return set
end

local function toSortedList(set)
  local names = {}
  for name in pairs(set) do names[#names + 1] = name end
  table.sort(names)
  return names
end

local function formatNames(names)
  return table.concat(toSortedList(toSet(names)), ' ')
end

return require('request_dedup').applyOnce(function()
  local before = redis.call('HGET', keys.subscriptions, request.type)
  local subscription, queues = unpackOrDefault(before, {queues = {}}), toSet(request.queues)
  if request.expectedQueues and formatNames(request.expectedQueues) ~= formatNames(subscription.queues) then return {conflict = true} end
  if request.declaring or request.applying then
    local declarer = request.type .. ' ' .. request.declarer
    local declared = toSet(unpackOrDefault(redis.call('HGET', keys.declaredSubscriptions, declarer), {}))
    -- Declarations with no owner may come from different services, so none of them withdraws a queue.
    if request.declaring and request.declarer == '' then
      for name in pairs(declared) do queues[name] = true end
    end
    redis.call('HSET', keys.declaredSubscriptions, declarer, cmsgpack.pack(toSortedList(queues)))
    if request.declaring then
      local named = queues
      queues = toSet(subscription.queues)
      for name in pairs(named) do queues[name] = queues[name] or not declared[name] or nil end
      for name in pairs(declared) do queues[name] = named[name] and queues[name] or nil end
    end
  end
  local names = toSortedList(queues)
  if #names == 0 then
    redis.call('HDEL', keys.subscriptions, request.type)
  else
    redis.call('HSET', keys.subscriptions, request.type, cmsgpack.pack({queues = names, owner = request.owner or subscription.owner}))
  end
  return {changed = formatNames(names) ~= formatNames(subscription.queues), existed = before ~= false}
end)
