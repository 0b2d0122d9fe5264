-- Adds an unfinished job to the index of its state, and removes it. `job.entry` is its entry there.
--   waiting      a list of the jobs with no group or priority: the id of a fast-path job, else sequence + id
--   subQueues    the other waiting jobs: sub-queue + rank + sequence + id, with a dash before the id if a claim
--                need not read the status; waitingSince has when each became due
--   suspects     waiting jobs that may have killed their workers: sequence + id
--   scheduled, retrying, suspended    due time + sequence + id, with a dash before the id if the status is dropped once it is due
local call = require('call')
local commands = require('commands')
local fastPath = require('fast_path')
local indexEntry = require('index_entry')
local jobs = require('jobs')
local queueState = require('queue_state')

local stateIndexes = {}
local write, now, nextSequence = commands.write, call.now, queueState.nextSequence

local function addToExpiring(queue, job)
  if job.expires then
    write('ZADD', queue.prefix .. KEY.expiring, string.format('%d', job.expires), job.id)
    queueState.scheduleMaintenance(queue, job.expires)
  end
end

local function addToSubQueue(queue, job)
  if job.holds then require('groups').releaseJobPermit(queue, job) end
  local subQueue, rank = job.group or indexEntry.UNGROUPED, 100 - (job.priority or 0)
  job.entry = string.format(fastPath.needsStatusAtClaim(job) and '%s%03d%s%s' or '%s%03d%s-%s', subQueue, rank, job.order, job.id)
  write('ZADD', queue.prefix .. KEY.subQueues, '0', job.entry)
  write('ZADD', queue.prefix .. KEY.waitingSince, string.format('%d', job.due or now), job.id)
  require('round_robin').offer(queue, subQueue, rank)
end

local function addToList(queue, job, requeued)
  local list = queue.meta.list
  -- The entry is always new, so that a tombstone can match only the entry that it was created for.
  job.entry = (requeued and indexEntry.formatNumber(nextSequence(queue)) or job.order) .. job.id
  job.order = nil
  write(requeued and 'LPUSH' or 'RPUSH', queue.prefix .. KEY.waiting, job.entry)
  list.live, list.head = list.live + 1, list.head - (requeued and 1 or 0)
end

-- Makes a job with no status waiting.
function stateIndexes.addFastPathJob(queue, id)
  write('RPUSH', queue.prefix .. KEY.waiting, id)
  queue.counts.waiting, queue.meta.list.live = queue.counts.waiting + 1, queue.meta.list.live + 1
end

-- Makes a job waiting. A job that is `requeued` from a worker, or that kept its group's permit, goes first.
function stateIndexes.addWaiting(queue, job, requeued)
  if job.reservedOrder then
    job.order, job.reservedOrder = job.reservedOrder, nil
  elseif not (job.order and (requeued or job.holds)) then
    job.order = indexEntry.formatNumber(nextSequence(queue))
  end
  if requeued then job.requeuedAt = now end
  if job.suspect then
    job.entry = job.order .. job.id
    write('ZADD', queue.prefix .. KEY.suspects, '0', job.entry)
    queue.meta.suspects = (queue.meta.suspects or 0) + 1
  elseif job.group or job.priority then
    addToSubQueue(queue, job)
  else
    addToList(queue, job, requeued)
  end
  addToExpiring(queue, job)
  jobs.saveInState(queue, job, 'waiting')
end

-- Gives a successor that is due its position in its sub-queue, so that later jobs do not overtake it.
function stateIndexes.reserveOrder(queue, job)
  job.reservedOrder = job.reservedOrder or indexEntry.formatNumber(nextSequence(queue))
end

-- Keeps a job in `state` (scheduled, retrying or suspended) until it is due, or makes it waiting if it is. A successor that
-- is due stays there, with no due time in its entry, until its predecessor ends.
function stateIndexes.addByDueTime(queue, job, state)
  local due, dropStatusWhenDue = job.due, job.dropStatusWhenDue
  if dropStatusWhenDue then job.dropStatusWhenDue = nil end
  if due <= now then
    if not job.behind then return stateIndexes.addWaiting(queue, job) end
    stateIndexes.reserveOrder(queue, job)
    due = NEVER
  end
  job.entry = string.format(dropStatusWhenDue and '%012x%012x-%s' or '%012x%012x%s', due, nextSequence(queue), job.id)
  write('ZADD', queue.prefix .. state, '0', job.entry)
  queueState.scheduleMaintenance(queue, due)
  addToExpiring(queue, job)
  jobs.saveInState(queue, job, state)
end

-- Removes a scheduled, waiting, retrying or suspended job from its index. The caller sets its next state.
function stateIndexes.remove(queue, job)
  local prefix, meta, entry = queue.prefix, queue.meta, job.entry or job.id
  if job.expires then write('ZREM', prefix .. KEY.expiring, job.id) end
  job.entry = nil
  if job.state ~= 'waiting' then
    write('ZREM', prefix .. job.state, entry)
  elseif job.suspect then
    write('ZREM', prefix .. KEY.suspects, entry)
    meta.suspects = meta.suspects > 1 and meta.suspects - 1 or nil
  elseif job.group or job.priority then
    write('ZREM', prefix .. KEY.subQueues, entry)
    write('ZREM', prefix .. KEY.waitingSince, job.id)
  else
    -- Removing from the middle of a long list is slow, so claims skip the entry instead.
    write('SADD', prefix .. KEY.tombstones, entry)
    meta.list.live, meta.list.gone = meta.list.live - 1, meta.list.gone + 1
  end
end

return stateIndexes
