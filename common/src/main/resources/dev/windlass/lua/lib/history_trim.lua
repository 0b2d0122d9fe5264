-- Removes the oldest jobs from the history, with all that is stored of them.
local call = require('call')
local commands = require('commands')
local records = require('records')

local historyTrim = {}
local run, substring = commands.run, string.sub

-- A job can have over a thousand fields of attempt data, so those have a budget of their own for each queue in a call.
local MAX_ATTEMPT_DATA_FIELDS = 10 * BATCH_SIZE
-- While clients wait for jobs, the history retains its newest jobs for this long, so that the clients can read the results.
local WATCHED_RETENTION_MILLIS = 2000

-- Deletes the attempt data of the jobs, in order, until the budget is used. Returns for how many jobs it did so.
local function deleteAttemptData(queue, ids)
  local attemptData = require('attempt_data')
  local cache = require('jobs').load(queue, ids, 'succeeded')
  for i, id in ipairs(ids) do
    if queue.trimFieldBudget <= 0 then return i - 1 end
    local job = cache[id] or {}
    queue.trimFieldBudget = queue.trimFieldBudget - attemptData.countFields(job)
    attemptData.deleteAll(queue, job)
  end
  return #ids
end

local function deleteJobs(queue, ids)
  if queue.jobs then
    local jobs = require('jobs')
    for i = 1, #ids do jobs.evict(queue, ids[i]) end
  end
  records.delete(queue, ids)
  run('HDEL', queue.prefix .. KEY.status, unpack(ids))
  if queue.meta.hasResults then run('HDEL', queue.prefix .. KEY.results, unpack(ids)) end
end

-- How many of an element's jobs are beyond the limits.
local function countExcess(queue, limit, time, byteCount, jobCount)
  local size = queue.meta.history
  if math.min(time, queue.meta.watchedEndedAt or 0) + WATCHED_RETENTION_MILLIS > call.now and not call.outOfMemory then return 0 end
  if time + limit.millis <= call.now then return jobCount end
  local excess = math.max(size.jobs - limit.jobs, math.ceil((size.bytes - limit.bytes) * jobCount / math.max(byteCount, 1)))
  return math.min(jobCount, excess)
end

-- Removes up to `maxJobs` from the first `elementCount` elements. Returns how many, and whether the limits are now met.
local function trimElements(queue, limit, elementCount, maxJobs)
  local key, size = queue.prefix .. KEY.history, queue.meta.history
  local ids, idCount, removedElements, withinLimits = {}, 0, 0, false
  for index, element in ipairs(run('LRANGE', key, 0, elementCount - 1)) do
    local time, byteCount, hasAttemptData, elementIds = cmsgpack.unpack(element)
    local jobCount = #elementIds / ID_LENGTH
    local excess = countExcess(queue, limit, time, byteCount, jobCount)
    local count = math.max(math.min(excess, maxJobs - idCount), 0)
    for i = 1, count do ids[idCount + i] = substring(elementIds, (i - 1) * ID_LENGTH + 1, i * ID_LENGTH) end
    if hasAttemptData and count > 0 then
      local deletedCount = deleteAttemptData(queue, {unpack(ids, idCount + 1)})
      for i = count, deletedCount + 1, -1 do ids[idCount + i] = nil end
      count = deletedCount
    end
    local removedBytes = math.floor(byteCount * count / jobCount)
    idCount, size.jobs, size.bytes = idCount + count, size.jobs - count, size.bytes - removedBytes
    if count < jobCount then
      if count > 0 then
        run('LSET', key, index - 1, cmsgpack.pack(time, byteCount - removedBytes, hasAttemptData, substring(elementIds, count * ID_LENGTH + 1)))
      end
      withinLimits = count >= excess
      break
    end
    removedElements = index
  end
  if removedElements > 0 then run('LTRIM', key, removedElements, '-1') end
  size.dropped = size.dropped + removedElements
  if idCount > 0 then deleteJobs(queue, ids) end
  return idCount, withinLimits or idCount == 0
end

-- Trims up to BATCH_SIZE more jobs than the call added, so that trimming keeps up. Returns whether there is more to trim.
function historyTrim.trim(queue, limit, addedCount)
  local budget, elementCount = addedCount + BATCH_SIZE, 1
  queue.trimFieldBudget = MAX_ATTEMPT_DATA_FIELDS
  while queue.meta.history.jobs > 0 do
    if budget <= 0 or queue.trimFieldBudget <= 0 or (budget <= BATCH_SIZE and commands.isWriteBudgetExhausted()) then return true end
    local removedCount, withinLimits = trimElements(queue, limit, elementCount, math.min(budget, BATCH_SIZE))
    if withinLimits then break end
    -- Small elements are read many at a time.
    budget, elementCount = budget - removedCount, math.max(math.min(4 * elementCount, math.floor(128 * elementCount / removedCount)), 1)
  end
  return false
end

return historyTrim
