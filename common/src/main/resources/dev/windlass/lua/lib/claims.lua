-- Decides which jobs start next: a suspect if the worker can take one, then by priority, then sub-queues in round-robin order.
-- A claim is {token, ids, statuses, permits, bytes, largeBytesLeft, startTime, stopped}: the jobs claimed so far, how many
-- can start at once, the known size of their records, the budget left for large records, when the handlers are expected
-- to start, and whether it must take no more.
local call = require('call')
local commands = require('commands')
local queueLimits = require('queue_limits')
local waitingList = require('waiting_list')

local claims = {}
-- A worker's first jobs start late, since it has classes to load and connections to open.
local COLD_START_MILLIS = 250

function claims.create(token)
  return {token = token, ids = {}, statuses = false, permits = 0, bytes = 0, largeBytesLeft = 0, startTime = 0, stopped = false}
end

local function loadStatuses(queue, entries, tombstoned, maxCount)
  local entriesWithStatus = {}
  for i = 1, #entries do
    if #entries[i] > ID_LENGTH and not (tombstoned and tombstoned[i] == 1) and #entriesWithStatus < maxCount then
      entriesWithStatus[#entriesWithStatus + 1] = entries[i]
    end
  end
  return require('jobs').getAll(queue, entriesWithStatus, 'waiting')
end

-- An entry that is only an id is a fast-path job, and is claimed without a read.
function claims.takeFromList(queue, claim, maxCount)
  local list = queue.meta.list
  local entries, tombstoned = waitingList.peek(queue, 0, maxCount + math.min(list.gone, BATCH_SIZE))
  local ids, token, marks, markCount, usedCount = claim.ids, claim.token, {}, 0, 0
  local idCount, maxIdCount, admittedCount, admission = #ids, #ids + maxCount, 0, nil
  for i = 1, #entries do
    local entry = entries[i]
    if idCount == maxIdCount then break end
    if not (tombstoned and tombstoned[i] == 1) then
      if #entry == ID_LENGTH then
        idCount = idCount + 1
        ids[idCount], marks[markCount + 1], marks[markCount + 2], markCount = entry, entry, token, markCount + 2
      else
        admission = admission or loadStatuses(queue, entries, tombstoned, math.min(maxCount, SLOW_BATCH_SIZE)) and require('admission')
        if admittedCount == SLOW_BATCH_SIZE or not admission.admitEntry(queue, claim, entry) then break end
        idCount, admittedCount = #ids, admittedCount + 1
      end
    end
    usedCount = i
  end
  waitingList.removeFirst(queue, usedCount, entries, tombstoned)
  if markCount > 0 then commands.run('HSET', queue.prefix .. KEY.running, unpack(marks)) end
  queue.counts.waiting, queue.counts.running = queue.counts.waiting - markCount / 2, queue.counts.running + markCount / 2
end

-- Claims up to `request.permits` jobs, and `request.prefetch` more where that affects no order and no shared limit.
function claims.take(queue, claim, request)
  local meta, rules, ids = queue.meta, queue.rules, claim.ids
  local allowance = math.min(queueLimits.getAllowance(queue), meta.hasTurns and SLOW_BATCH_SIZE or BATCH_SIZE)
  claim.permits, claim.largeBytesLeft = math.min(request.permits, allowance), request.maxBytes
  claim.startTime = request.cold and call.now + COLD_START_MILLIS or call.now
  if request.suspect and meta.suspects and claim.permits > 0 then require('sub_queue_claims').takeSuspect(queue, claim) end
  if meta.hasTurns then require('sub_queue_claims').fillPermits(queue, claim, request.prefetch > 0) end
  local limited = rules.maxRunning or rules.rateLimit or rules.maxAttempts == 1
  local capacity = math.min(claim.permits + (limited and 0 or request.prefetch), allowance) - #ids
  if capacity > 0 and not claim.stopped then
    if meta.hasTurns then
      require('sub_queue_claims').prefetch(queue, claim, capacity)
    elseif meta.list.live > 0 then
      claims.takeFromList(queue, claim, capacity)
    end
  end
  if meta.circuit and #ids > 0 then require('circuit_breaker').recordStart(queue, meta) end
  if rules.rateLimit and #ids > 0 then require('rate_limit').recordStarts(meta.starts, rules.rateLimit, #ids, claim.startTime) end
end

return claims
