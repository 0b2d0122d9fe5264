-- Removes a job in any state, with its idempotency key.
local commands = require('commands')
local terminalStates = require('terminal_states')

local erasure = {}

-- The key may have expired and been given to another job.
local function deleteIdempotencyKey(queue, job, keyDigest)
  local stored = commands.run('HGET', queue.prefix .. KEY.idempotencyKeys, keyDigest)
  if not stored or cmsgpack.unpack(stored) ~= job.id then return end
  commands.write('HDEL', queue.prefix .. KEY.idempotencyKeys, keyDigest)
  commands.write('ZREM', queue.prefix .. KEY.idempotencyExpiry, keyDigest)
end

-- A running job is only cancelled, and 'running' is returned, unless `force` takes it from its worker.
function erasure.eraseJob(queue, job, keyDigest, force)
  if keyDigest then deleteIdempotencyKey(queue, job, keyDigest) end
  if job.state == 'running' then
    if force or not job.cancelling then terminalStates.cancelJob(queue, job, 'cancelled') end
    if not force then return 'running' end
    require('attempt_reports').recoverLostJob(queue, job, 'the job was erased')
  end
  terminalStates.deleteJob(queue, job)
end

return erasure
