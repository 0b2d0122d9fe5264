-- The round-robin order of sub-queues. A sub-queue is a group, the jobs with a priority and no group, or the waiting list.
-- The sorted set orders sub-queues by the rank of their first job (0 is the highest priority), and then by when they were
-- last served. It may list a sub-queue that is empty, blocked or of a lower rank; a claim corrects that.
-- A blocked sub-queue moves to another sorted set, where it costs nothing until a time passes or one of its jobs ends.
local call = require('call')
local commands = require('commands')
local queueState = require('queue_state')

local roundRobin = {}
local run, write = commands.run, commands.write
local RANK_STEP = 2 ^ 44

local function getPending(queue)
  queue.roundRobin = queue.roundRobin or {offered = {}, ranks = {}, released = {}}
  return queue.roundRobin
end

function roundRobin.getRank(score)
  return math.floor(score / RANK_STEP)
end

-- Redis would format a number as a float, which is several times slower.
local function nextScore(queue, rank)
  return string.format('%d', rank * RANK_STEP + queueState.nextSequence(queue))
end

-- The next sub-queues to serve, up to this rank.
function roundRobin.getNext(queue, rank, maxCount)
  local maxScore = string.format('(%d', (rank + 1) * RANK_STEP)
  return run('ZRANGEBYSCORE', queue.prefix .. KEY.roundRobin, '-inf', maxScore, 'LIMIT', '0', maxCount)
end

-- Puts a sub-queue last in its rank, unless it has an earlier position.
function roundRobin.offer(queue, subQueue, rank)
  local pending = getPending(queue)
  local offeredRank = pending.ranks[subQueue]
  if not offeredRank then pending.offered[#pending.offered + 1] = subQueue end
  if not offeredRank or rank < offeredRank then pending.ranks[subQueue] = rank end
  queue.meta.hasTurns = true
end

function roundRobin.moveToEnd(queue, subQueue, rank)
  write('ZADD', queue.prefix .. KEY.roundRobin, nextScore(queue, rank), subQueue)
end

function roundRobin.remove(queue, subQueue)
  write('ZREM', queue.prefix .. KEY.roundRobin, subQueue)
end

function roundRobin.blockUntil(queue, subQueue, time)
  write('ZADD', queue.prefix .. KEY.blocked, string.format('%d', time), subQueue)
  queue.meta.hasParked = true
  queueState.scheduleMaintenance(queue, time)
end

local function unblock(queue, subQueue)
  write('ZREM', queue.prefix .. KEY.blocked, subQueue)
  roundRobin.offer(queue, subQueue, 0)
end

-- Unblocks the sub-queue at the next flush, because one of its permits has been released.
function roundRobin.notifyPermitReleased(queue, subQueue)
  if queue.meta.hasParked then table.insert(getPending(queue).released, subQueue) end
end

function roundRobin.flush(queue)
  local pending = queue.roundRobin
  if not pending then return end
  if #pending.released > 0 then
    for i, blockedUntil in ipairs(run('ZMSCORE', queue.prefix .. KEY.blocked, unpack(pending.released))) do
      if blockedUntil then unblock(queue, pending.released[i]) end
    end
  end
  local offered = pending.offered
  for first = 1, #offered, BATCH_SIZE do
    local arguments = {}
    for i = 1, math.min(BATCH_SIZE, #offered - first + 1) do
      local subQueue = offered[first + i - 1]
      arguments[2 * i - 1], arguments[2 * i] = nextScore(queue, pending.ranks[subQueue]), subQueue
    end
    run('ZADD', queue.prefix .. KEY.roundRobin, 'LT', unpack(arguments))
  end
  queue.roundRobin = nil
end

-- Starts a scan that unblocks every sub-queue, after a limit has changed.
function roundRobin.reviewBlocked(queue)
  if queue.meta.hasParked then
    queue.meta.reviewCursor = '0'
    queueState.scheduleMaintenance(queue, call.now)
  end
end

function roundRobin.unblockDue(queue)
  local meta, key = queue.meta, queue.prefix .. KEY.blocked
  if meta.reviewCursor then
    local page = run('ZSCAN', key, meta.reviewCursor, 'COUNT', BATCH_SIZE)
    for i = 1, #page[2], 2 do unblock(queue, page[2][i]) end
    meta.reviewCursor = page[1] ~= '0' and page[1] or nil
    if meta.reviewCursor then queueState.scheduleMaintenance(queue, call.now) end
  end
  for _, subQueue in ipairs(run('ZRANGEBYSCORE', key, '-inf', call.now, 'LIMIT', 0, BATCH_SIZE)) do unblock(queue, subQueue) end
  local first = run('ZRANGE', key, 0, 0, 'WITHSCORES')
  if first[1] then queueState.scheduleMaintenance(queue, tonumber(first[2])) else meta.hasParked = nil end
end

return roundRobin
