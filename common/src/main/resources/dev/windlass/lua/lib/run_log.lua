-- The run log's stream in the queue's outbox. A message is a copy of a finished job, since the history may drop the job at
-- once; or {erasedTag}, after which the writer must keep no earlier row with that tag.
local commands = require('commands')
local outbox = require('outbox')
local records = require('records')

local runLog = {TARGET = '~runLog'}

function runLog.append(queue, message, byteCount)
  queue.meta.hasRunLog = true
  commands.addToWriteCount(byteCount / 256)
  outbox.append(queue, runLog.TARGET, message, 1 + byteCount / 1024)
end

-- `status` is packed.
function runLog.addJob(queue, id, status, result, lastAttempt)
  local message = {id = id, status = status, record = records.get(queue, id), result = result or nil, lastAttempt = lastAttempt or nil}
  runLog.append(queue, message, #(message.record or '') + #(result or '') + #(lastAttempt or ''))
end

function runLog.addEndedJob(queue, job)
  local status = {state = job.state, reason = job.reason, attempts = job.attempts, worker = job.worker, started = job.started, ended = job.ended}
  local succeeded = job.state == 'succeeded'
  local result = succeeded and commands.run('HGET', queue.prefix .. KEY.results, job.id)
  local lastAttempt = not succeeded and job.attempts
    and commands.run('HGET', queue.prefix .. KEY.attemptData, require('attempt_data').getField(job.id, 'attempt', job.attempts))
  runLog.addJob(queue, job.id, cmsgpack.pack(status), result, lastAttempt)
end

return runLog
