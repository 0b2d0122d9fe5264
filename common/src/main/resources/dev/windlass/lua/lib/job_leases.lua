-- The leases of pull workers: a deadline for each claimed job, so that any API process can serve any call about the job.
--   leaseDeadlines   the deadline of each job
--   leaseData        for some jobs, {onExpiry, stepDigests, logDigest}: the report to apply at the deadline, and what the
--                    current attempt has saved, so that a repeated report is applied once
--   leaseCounts      the number of jobs of each worker, and under '!' + worker the id of the last suspect that it claimed
-- A pull worker's id is name@queue. It has no entry in `leases`.
local call = require('call')
local commands = require('commands')
local queueState = require('queue_state')

local jobLeases = {}
local run = commands.run
local MAX_LISTPACK_BATCH_SIZE = 16

-- The sequence number has the prefix 'f' if the expiry of the lease counts as a failed attempt.
function jobLeases.createToken(queue, worker, expiryFailsAttempt)
  return string.format('%s/%s%d/%d', worker, expiryFailsAttempt and 'f' or '', queueState.nextSequence(queue), call.now)
end

function jobLeases.isPullToken(token)
  return string.find(token, '@', 1, true) ~= nil
end

function jobLeases.expiryFailsAttempt(token)
  return string.find(token, '/f', 1, true) ~= nil
end

function jobLeases.setDeadline(queue, ids, deadline)
  local key, score, members = queue.prefix .. KEY.leaseDeadlines, string.format('%d', deadline), {}
  for i = 1, #ids do members[2 * i - 1], members[2 * i] = score, ids[i] end
  if #ids > MAX_LISTPACK_BATCH_SIZE then
    -- The set is often empty between claims, and only a set that has a member stays converted.
    run('ZADD', key, score, ids[1])
    require('encodings').convertSortedSet(key)
  end
  run('ZADD', key, unpack(members))
  queueState.scheduleMaintenance(queue, deadline)
end

-- Returns how many jobs the worker now has.
function jobLeases.grant(queue, worker, ids, deadline)
  -- A release that knows only format 1 would never expire these leases.
  queueState.requireFormat(queue, 2)
  queue.meta.hasJobLeases = true
  jobLeases.setDeadline(queue, ids, deadline)
  return run('HINCRBY', queue.prefix .. KEY.leaseCounts, worker, #ids)
end

function jobLeases.remove(queue, worker, ids)
  local countsKey = queue.prefix .. KEY.leaseCounts
  run('ZREM', queue.prefix .. KEY.leaseDeadlines, unpack(ids))
  run('HDEL', queue.prefix .. KEY.leaseData, unpack(ids))
  if run('HINCRBY', countsKey, worker, -#ids) <= 0 then run('HDEL', countsKey, worker, '!' .. worker) end
end

function jobLeases.getData(queue, id)
  local packed = run('HGET', queue.prefix .. KEY.leaseData, id)
  return packed and cmsgpack.unpack(packed) or {}
end

function jobLeases.saveData(queue, id, data)
  local key = queue.prefix .. KEY.leaseData
  if next(data) then run('HSET', key, id, cmsgpack.pack(data)) else run('HDEL', key, id) end
end

-- A worker runs one suspect at a time, so that a crash identifies the job.
function jobLeases.holdsSuspect(queue, worker)
  local id = run('HGET', queue.prefix .. KEY.leaseCounts, '!' .. worker)
  local mark = id and run('HGET', queue.prefix .. KEY.running, id)
  return mark and require('claim_token').getWorker(mark) == worker
end

function jobLeases.recordSuspect(queue, worker, id)
  run('HSET', queue.prefix .. KEY.leaseCounts, '!' .. worker, id)
end

return jobLeases
