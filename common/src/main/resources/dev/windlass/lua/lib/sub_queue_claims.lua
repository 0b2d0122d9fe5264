-- Claims from the sub-queues, in round-robin order within the best rank. claims.lua describes `claim`.
local admission = require('admission')
local claims = require('claims')
local groups = require('groups')
local indexEntry = require('index_entry')
local jobs = require('jobs')
local roundRobin = require('round_robin')
local run = require('commands').run

local subQueueClaims = {}
local UNGROUPED, NAME_LENGTH = indexEntry.UNGROUPED, indexEntry.SUB_QUEUE_LENGTH
-- The waiting list takes part in the round-robin under this name, at the rank of priority 0.
local LIST, DEFAULT_RANK = 'list', 100
-- The length of an entry with a dash: see state_indexes.lua.
local NO_READ_ENTRY_LENGTH = NAME_LENGTH + 3 + 12 + 1 + ID_LENGTH
-- Serving a sub-queue costs as much as starting a job, so with many sub-queues and short jobs a quantum is several jobs.
local MIN_SUB_QUEUES_PER_ROUND, SHORT_JOBS_PER_QUANTUM = 16, 4
local MAX_EXAMINED_SUSPECTS = 100

local function getEntryRank(entry)
  local hundreds, tens, ones = string.byte(entry, NAME_LENGTH + 1, NAME_LENGTH + 3)
  return (hundreds - 48) * 100 + (tens - 48) * 10 + ones - 48
end

-- The entry locates the job even if its status is corrupt.
local function getEntryJob(queue, subQueue, entry)
  local id = indexEntry.getJobId(entry)
  local job = #entry == NO_READ_ENTRY_LENGTH and not jobs.isLoaded(queue, id)
    and {id = id, state = 'waiting', group = subQueue ~= UNGROUPED and subQueue, entry = nil, token = nil} or jobs.get(queue, id)
  job.entry, job.priority = entry, job.priority or (not job.group and 0 or nil)
  return job
end

local function getAllowance(queue, subQueue)
  if subQueue == UNGROUPED then return BATCH_SIZE end
  return groups.getAllowance(queue, subQueue)
end

-- Moves a sub-queue that has been served to the end, or blocks it. `firstEntry` is the entry now at its head.
local function reposition(queue, subQueue, firstEntry)
  local allowance, unblockedAt = getAllowance(queue, subQueue)
  if firstEntry and allowance > 0 then return roundRobin.moveToEnd(queue, subQueue, getEntryRank(firstEntry)) end
  roundRobin.remove(queue, subQueue)
  if firstEntry then
    roundRobin.blockUntil(queue, subQueue, unblockedAt or NEVER)
  elseif subQueue ~= UNGROUPED then
    groups.scheduleEviction(queue, subQueue)
  end
end

-- Returns the first entries of a sub-queue, and how many of them may start at this rank; one more entry follows those.
-- Appends the entries whose status must be read to `entriesToLoad`.
local function readHead(queue, subQueue, quantum, rank, entriesToLoad)
  local maxCount, count = math.min(quantum, (getAllowance(queue, subQueue))), 0
  local limit = maxCount == 1 and '2' or string.format('%d', maxCount + 1)
  local entries = run('ZRANGEBYLEX', queue.prefix .. KEY.subQueues, '[' .. subQueue, '(' .. subQueue .. '~', 'LIMIT', '0', limit)
  while count < maxCount and entries[count + 1] and getEntryRank(entries[count + 1]) <= rank do
    count = count + 1
    if #entries[count] ~= NO_READ_ENTRY_LENGTH then entriesToLoad[#entriesToLoad + 1] = entries[count] end
  end
  return entries, count
end

local function serveSubQueues(queue, claim, subQueues, quantum, rank)
  local heads, startableCounts, entriesToLoad = {}, {}, {}
  groups.load(queue, subQueues)
  for i, subQueue in ipairs(subQueues) do
    if subQueue ~= LIST then heads[i], startableCounts[i] = readHead(queue, subQueue, quantum, rank, entriesToLoad) end
  end
  jobs.getAll(queue, entriesToLoad, 'waiting')
  for i, subQueue in ipairs(subQueues) do
    if subQueue == LIST then
      claims.takeFromList(queue, claim, quantum)
      roundRobin.remove(queue, LIST)
    else
      local head, count = heads[i], 0
      while count < startableCounts[i] and admission.admitJob(queue, claim, getEntryJob(queue, subQueue, head[count + 1])) do count = count + 1 end
      if count > 0 or not claim.stopped then reposition(queue, subQueue, head[count + 1]) end
    end
    if claim.stopped then break end
  end
end

-- Gives the sub-queues of the best rank an equal share of `capacity`. Returns how many sub-queues it examined.
-- It prefetches no job with a priority, and nothing from so few sub-queues that their quantum would grow.
local function takeRound(queue, claim, capacity, jobsAreShort)
  local key = queue.prefix .. KEY.roundRobin
  if queue.meta.list.live > 0 then roundRobin.offer(queue, LIST, DEFAULT_RANK) end
  roundRobin.flush(queue)
  local head = run('ZRANGE', key, '0', '1', 'WITHSCORES')
  if #head == 0 or (#head == 2 and head[1] == LIST) then
    run('UNLINK', key)
    queue.meta.hasTurns = nil
    return 0
  end
  local rank, requestedCount = roundRobin.getRank(tonumber(head[2])), capacity
  if jobsAreShort then requestedCount = math.min(capacity, math.max(MIN_SUB_QUEUES_PER_ROUND, math.floor(capacity / SHORT_JOBS_PER_QUANTUM))) end
  local subQueues = roundRobin.getNext(queue, rank, requestedCount)
  if #claim.ids >= claim.permits and (rank ~= DEFAULT_RANK or #subQueues < requestedCount) then return 0 end
  serveSubQueues(queue, claim, subQueues, math.floor(capacity / #subQueues), rank)
  return #subQueues
end

function subQueueClaims.fillPermits(queue, claim, jobsAreShort)
  local examinedCount = 0
  while queue.meta.hasTurns and #claim.ids < claim.permits and not claim.stopped and examinedCount < 2 * BATCH_SIZE do
    examinedCount = examinedCount + 1 + takeRound(queue, claim, claim.permits - #claim.ids, jobsAreShort)
  end
end

function subQueueClaims.prefetch(queue, claim, capacity)
  if #claim.ids >= claim.permits and not groups.areLimited(queue) then takeRound(queue, claim, capacity, true) end
end

-- Takes the first suspect whose group allows it.
function subQueueClaims.takeSuspect(queue, claim)
  local entries = run('ZRANGE', queue.prefix .. KEY.suspects, 0, MAX_EXAMINED_SUSPECTS - 1)
  for i, job in ipairs(jobs.getAll(queue, entries, 'waiting')) do
    job.entry, job.suspect = entries[i], true
    local allowance, unblockedAt = 1, nil
    if job.group then
      allowance, unblockedAt = groups.getAllowance(queue, job.group, 1)
      -- A group's recent starts are evicted only when the round-robin reaches the group.
      if allowance > 0 then roundRobin.offer(queue, job.group, DEFAULT_RANK) end
    end
    if allowance > 0 then return admission.admitJob(queue, claim, job) end
    if unblockedAt then require('queue_state').scheduleMaintenance(queue, unblockedAt) end
  end
end

return subQueueClaims
