-- The index of dead jobs, whose entries are time + sequence + id, and their counts by cause, which spare a summary a scan.
local call = require('call')
local commands = require('commands')
local indexEntry = require('index_entry')
local queueState = require('queue_state')

local deadLetters = {}
local run, write = commands.run, commands.write
local MAX_REPORTED_CAUSES = 200

local function addToCause(queue, cause, difference)
  queue.causeChanges = queue.causeChanges or {}
  queue.causeChanges[cause] = (queue.causeChanges[cause] or 0) + difference
end

function deadLetters.add(queue, job, cause)
  local meta = queue.meta
  job.cause = cause
  addToCause(queue, job.cause, 1)
  meta.lastDeath = math.max(call.now, meta.lastDeath or 0)
  job.entry = indexEntry.formatNumber(meta.lastDeath) .. indexEntry.formatNumber(queueState.nextSequence(queue)) .. job.id
  write('ZADD', queue.prefix .. KEY.dead, '0', job.entry)
  queue.totals.died = (queue.totals.died or 0) + 1
end

-- The caller sets the job's next state.
function deadLetters.remove(queue, job)
  write('ZREM', queue.prefix .. KEY.dead, job.entry)
  addToCause(queue, job.cause or 'corrupt', -1)
  job.entry, job.cause, job.reason, job.ended, job.corrupt = nil, nil, nil, nil, nil
end

-- `causes` is a hash of at most 201 counts, which a queue may have from before `causeCounts` existed.
local function migrateCauses(queue)
  local fields = run('HGETALL', queue.prefix .. KEY.causes)
  for i = 1, #fields, 2 do addToCause(queue, fields[i], tonumber(fields[i + 1])) end
  if #fields > 0 then run('UNLINK', queue.prefix .. KEY.causes) end
end

function deadLetters.flush(queue)
  local key = queue.prefix .. KEY.causeCounts
  migrateCauses(queue)
  for cause, difference in pairs(queue.causeChanges) do
    if tonumber(run('ZADD', key, 'INCR', difference, cause)) <= 0 then run('ZREM', key, cause) end
  end
  -- A corrupt status no longer says which cause its job was counted under.
  if queue.counts.dead == 0 then run('UNLINK', key) end
end

-- Returns cause, count, cause, count...
function deadLetters.readLargestCauses(queue)
  local fields = run('ZRANGE', queue.prefix .. KEY.causeCounts, 0, MAX_REPORTED_CAUSES - 1, 'REV', 'WITHSCORES')
  return #fields > 0 and fields or run('HGETALL', queue.prefix .. KEY.causes)
end

return deadLetters
