-- Reads a queue's groups. Nothing is counted per group as jobs run, so this counts in the indexes. Read-only.
-- Request: query, and what that query takes:
--   named      groups, their stored names
--   busiest    nothing; finds the groups with the most waiting jobs
--   open       limit; finds the groups whose circuits have been open the longest
--   settings   cursor; one page of the groups that have settings of their own
--   running    cursor; one page of the running jobs, as groups with `running`, their count in the page
-- Response: groups, each {group, waiting, settings, heldUntil, circuit, jobId}, where the job's record has the group's
--   name; next, the cursor of the next page, if there is one.
local call = require('call')
local groups = require('groups')
local indexEntry = require('index_entry')

-- The search for the busiest groups counts this many in order, and then as many more at equal distances in the index.
local SEARCH_STEPS = 100

local request, queue, queries = call.request, require('queue_state').open(call.scope), {}
local indexKey = queue.prefix .. KEY.subQueues

-- Returns the number of the group's waiting jobs, its first entry, and the index after its last.
local function locateGroup(name)
  local first = redis.call('ZRANGEBYLEX', indexKey, '[' .. name, '(' .. name .. '~', 'LIMIT', 0, 1)[1]
  if not first then return 0 end
  local last = redis.call('ZREVRANGEBYLEX', indexKey, '(' .. name .. '~', '[' .. name, 'LIMIT', 0, 1)[1]
  local endIndex = redis.call('ZRANK', indexKey, last) + 1
  return endIndex - redis.call('ZRANK', indexKey, first), first, endIndex
end

local function isUserGroup(name)
  return name ~= indexEntry.UNGROUPED and not groups.isScheduleGroup(name)
end

local function describeGroups(names)
  local descriptions = {}
  for i, name in ipairs(names) do
    local group, waitingCount, firstEntry = groups.get(queue, name), locateGroup(name)
    descriptions[i] = {
      group = name, waiting = waitingCount, settings = queue.groupSettings and queue.groupSettings[name],
      heldUntil = group.heldUntil, circuit = group.circuit,
      jobId = firstEntry and indexEntry.getJobId(firstEntry) or group.circuit and group.circuit.lastJobId,
    }
  end
  return descriptions
end

-- Returns the values of a page of a hash, by field, and the next cursor.
local function scanHash(key, count)
  local page, values = redis.call('HSCAN', key, request.cursor or '0', 'COUNT', count), {}
  for i = 1, #page[2], 2 do values[page[2][i]] = page[2][i + 1] end
  return values, page[1] ~= '0' and page[1] or nil
end

function queries.named()
  return describeGroups(request.groups)
end

function queries.open()
  return describeGroups(redis.call('ZRANGE', queue.prefix .. KEY.openCircuits, 0, request.limit - 1))
end

function queries.busiest()
  local entryCount, index, found = redis.call('ZCOUNT', indexKey, '-inf', '+inf'), 0, {}
  local stride = math.ceil(entryCount / SEARCH_STEPS)
  for step = 1, 2 * SEARCH_STEPS + 1 do
    local entry = redis.call('ZRANGE', indexKey, index, index)[1]
    if not entry then break end
    local name = string.sub(entry, 1, indexEntry.SUB_QUEUE_LENGTH)
    local waitingCount, _, endIndex = locateGroup(name)
    if isUserGroup(name) then found[#found + 1] = {group = name, waiting = waitingCount} end
    index = math.max(endIndex, step > SEARCH_STEPS and index + stride or 0)
  end
  return found
end

function queries.settings()
  local values, nextCursor = scanHash(queue.prefix .. KEY.groupSettings, BATCH_SIZE / 2)
  local found = {}
  for name, packed in pairs(values) do found[#found + 1] = {group = name, settings = cmsgpack.unpack(packed)} end
  return found, nextCursor
end

function queries.running()
  local marks, nextCursor = scanHash(queue.prefix .. KEY.running, BATCH_SIZE / 2)
  local ids, byName, found = {}, {}, {}
  for id in pairs(marks) do ids[#ids + 1] = id ~= '' and id or nil end
  for _, job in ipairs(require('jobs').getAll(queue, ids, 'running')) do
    if job.group and isUserGroup(job.group) then
      if not byName[job.group] then
        byName[job.group] = {group = job.group, running = 0, jobId = job.id}
        found[#found + 1] = byName[job.group]
      end
      byName[job.group].running = byName[job.group].running + 1
    end
  end
  return found, nextCursor
end

local found, nextCursor = queries[request.query]()
return call.respond({groups = found, next = nextCursor})
