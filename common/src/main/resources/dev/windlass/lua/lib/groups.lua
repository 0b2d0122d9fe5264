-- What limits a group: the permits that its jobs hold (stored as `places`), its recent starts, a throttle and a circuit. A group with
-- none of these uses no memory. A group's name is a digest after `g`, or after `s` for the runs of a schedule.
local call = require('call')
local commands = require('commands')
local roundRobin = require('round_robin')

local groups = {}
local run, write = commands.run, commands.write

local function isScheduleGroup(name)
  return string.byte(name) == 115
end

-- The group must have been loaded. See group_settings.lua.
local function getOwnSetting(queue, name, setting)
  local settings = queue.groupSettings and queue.groupSettings[name]
  return settings and settings[setting]
end

local function getRateLimit(queue, name)
  return getOwnSetting(queue, name, 'rateLimit') or not isScheduleGroup(name) and queue.rules.groupRateLimit or nil
end

local function getMaxPermits(queue, name)
  return (isScheduleGroup(name) or queue.rules.groupOrdered) and 1 or getOwnSetting(queue, name, 'maxRunning') or queue.rules.groupMaxRunning
end

function groups.areLimited(queue)
  if queue.groupsLimited == nil then
    local rules = queue.rules
    queue.groupsLimited = rules.groupOrdered or rules.groupMaxRunning or rules.groupRateLimit
      or rules.groupCircuitBreaker or queue.meta.configuredGroups or queue.meta.openCircuits or false
  end
  return queue.groupsLimited
end

-- Reads the groups that this call has not read yet. `names` may contain false.
function groups.load(queue, names)
  local cache, missingNames = queue.groups or {}, {}
  queue.groups = cache
  for _, name in ipairs(names) do
    if name and not cache[name] then missingNames[#missingNames + 1] = name end
  end
  if #missingNames == 0 then return cache end
  if queue.meta.configuredGroups then require('group_settings').load(queue, missingNames) end
  for i, packed in ipairs(run('HMGET', queue.prefix .. KEY.groups, unpack(missingNames))) do
    cache[missingNames[i]] = packed and cmsgpack.unpack(packed) or {places = 0}
  end
  return cache
end

local function getGroup(queue, name)
  return queue.groups and queue.groups[name] or groups.load(queue, {name})[name]
end

groups.get, groups.isScheduleGroup = getGroup, isScheduleGroup

-- Whether the job keeps its group's permit, and so its position, while it waits for another attempt.
function groups.keepsPermitBetweenAttempts(queue, job)
  return job.group and queue.rules.groupOrdered and not isScheduleGroup(job.group)
end

-- Returns how many of the group's jobs may start now, and if none, when that changes without an event.
-- `ownPermits` is 1 for a job that already holds a permit.
function groups.getAllowance(queue, name, ownPermits)
  local group = getGroup(queue, name)
  if not (groups.areLimited(queue) or group.heldUntil or group.starts or isScheduleGroup(name)) then return BATCH_SIZE end
  if getOwnSetting(queue, name, 'paused') then return 0 end
  local capacity = math.max((getMaxPermits(queue, name) or math.huge) - group.places, ownPermits or 0)
  local allowance, unblockedAt = require('rate_limit').getAllowance(group, capacity, getRateLimit(queue, name))
  if group.circuit then return require('circuit_breaker').limitAllowance(queue, group, name, allowance, unblockedAt) end
  return allowance, unblockedAt
end

function groups.acquirePermit(queue, job, startTime)
  local group = getGroup(queue, job.group)
  if not job.holds then group.places = group.places + 1 end
  job.holds = true
  if not (groups.areLimited(queue) or job.schedule) then return end
  if group.circuit then require('circuit_breaker').recordStart(queue, group, job.group) end
  -- Where permits are limited, a corrupt status must not leak one, so the holder's group is stored here too.
  if getMaxPermits(queue, job.group) then
    write('HSET', queue.prefix .. KEY.groups, job.id, job.group)
    queue.meta.namesHolders = true
  end
  local limit = getRateLimit(queue, job.group)
  if limit then
    group.starts = group.starts or {}
    require('rate_limit').recordStarts(group.starts, limit, 1, startTime)
  end
end

function groups.releasePermit(queue, name, id)
  local group = getGroup(queue, name)
  group.places = group.places - 1
  if queue.meta.namesHolders then write('HDEL', queue.prefix .. KEY.groups, id) end
  roundRobin.notifyPermitReleased(queue, name)
end

function groups.releaseJobPermit(queue, job)
  if job.holds then groups.releasePermit(queue, job.group, job.id) end
  job.holds = nil
end

function groups.throttleUntil(queue, name, time)
  local group = getGroup(queue, name)
  group.heldUntil = math.max(time, group.heldUntil or 0)
  roundRobin.blockUntil(queue, name, group.heldUntil)
end

-- Until when the group's throttle, recent starts or circuit must be retained, or nil.
local function getRetentionTime(queue, name)
  local group = getGroup(queue, name)
  if not (group.heldUntil or group.starts or group.circuit) then return nil end
  local circuitExpiry = group.circuit and require('circuit_breaker').refresh(queue, group, name)
  local time = math.max(group.heldUntil or 0, circuitExpiry or 0, require('rate_limit').getLogExpiry(group.starts, getRateLimit(queue, name)) or 0)
  return time > call.now and time or nil
end

-- For a group that has left the round-robin: has maintenance load it again, and so delete it, once nothing need be retained.
function groups.scheduleEviction(queue, name)
  local time = getRetentionTime(queue, name)
  if time then roundRobin.blockUntil(queue, name, time) end
end

-- Claims remove empty sub-queues from the round-robin, and this does so for a queue that no worker claims from.
-- Returns whether there may be more.
function groups.removeEmptySubQueues(queue)
  if run('EXISTS', queue.prefix .. KEY.subQueues) == 1 then return false end
  roundRobin.flush(queue)
  local subQueues = run('ZRANGE', queue.prefix .. KEY.roundRobin, 0, BATCH_SIZE - 1)
  groups.load(queue, subQueues)
  for _, subQueue in ipairs(subQueues) do
    roundRobin.remove(queue, subQueue)
    groups.scheduleEviction(queue, subQueue)
  end
  queue.meta.hasTurns = #subQueues == BATCH_SIZE or nil
  return #subQueues == BATCH_SIZE
end

function groups.flush(queue)
  local key, unusedNames = queue.prefix .. KEY.groups, {}
  for name, group in pairs(queue.groups) do
    if group.places > 0 or getRetentionTime(queue, name) then
      write('HSET', key, name, cmsgpack.pack(group))
    else
      unusedNames[#unusedNames + 1] = name
    end
  end
  for _, name in ipairs(unusedNames) do write('HDEL', key, name) end
end

return groups
