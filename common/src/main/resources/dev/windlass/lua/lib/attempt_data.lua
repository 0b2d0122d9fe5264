-- What a job's attempts store, as fields of one hash: attempt records, steps, the checkpoint, progress and the log.
-- The status counts them, so that they can be found without a scan.
local commands = require('commands')
local jobs = require('jobs')

local attemptData = {}
local run, write = commands.run, commands.write
local MAX_ATTEMPT_RECORDS = 100

function attemptData.getField(id, kind, number)
  return id .. ':' .. kind .. (number and string.format('%d', number) or '')
end

local getField = attemptData.getField

function attemptData.getFirstAttemptIndex(job)
  return math.max(1, (job.attempts or 0) - MAX_ATTEMPT_RECORDS + 1)
end

-- Sets a field and updates the job's byte count. `replacing` says that the field exists.
function attemptData.set(queue, job, field, value, replacing)
  local key = queue.prefix .. KEY.attemptData
  job.noteBytes = (job.noteBytes or 0) + #value - (replacing and run('HSTRLEN', key, field) or 0)
  write('HSET', key, field, value)
  jobs.save(queue, job)
end

-- The oldest retained record counts the snoozes among the evicted ones, so that a reader can number the attempts.
local function evictOldestRecord(queue, job)
  local key, index = queue.prefix .. KEY.attemptData, job.attempts - MAX_ATTEMPT_RECORDS
  local oldestField, nextField = getField(job.id, 'attempt', index), getField(job.id, 'attempt', index + 1)
  local packed = run('HMGET', key, oldestField, nextField)
  job.noteBytes = job.noteBytes - #(packed[1] or '')
  write('HDEL', key, oldestField)
  local oldestDecoded, oldest = pcall(cmsgpack.unpack, packed[1])
  local nextDecoded, nextRecord = pcall(cmsgpack.unpack, packed[2])
  if not (oldestDecoded and nextDecoded and type(oldest) == 'table' and type(nextRecord) == 'table') then return end
  nextRecord.evictedSnoozes = (oldest.evictedSnoozes or 0) + (oldest.outcome == 'snoozed' and 1 or 0)
  if nextRecord.evictedSnoozes > 0 then attemptData.set(queue, job, nextField, cmsgpack.pack(nextRecord), true) end
end

function attemptData.addAttemptRecord(queue, job, record)
  job.attempts = (job.attempts or 0) + 1
  attemptData.set(queue, job, getField(job.id, 'attempt', job.attempts), record)
  if job.attempts > MAX_ATTEMPT_RECORDS then evictOldestRecord(queue, job) end
end

-- Deletes the steps, the checkpoint and the progress.
function attemptData.deleteSavedState(queue, job)
  local key = queue.prefix .. KEY.attemptData
  for step = 1, job.steps or 0 do write('HDEL', key, getField(job.id, 'step', step)) end
  if job.checkpoint then write('HDEL', key, getField(job.id, 'checkpoint')) end
  if job.progress then write('HDEL', key, getField(job.id, 'progress')) end
  if job.workflow then require('workflow_entries').deleteAll(queue, job) end
  job.steps, job.checkpoint, job.progress = nil, nil, nil
end

-- An upper bound of the fields that deleteAll deletes.
function attemptData.countFields(job)
  return (job.steps or 0) + math.min(job.attempts or 0, MAX_ATTEMPT_RECORDS) + 3 + #(job.workflow or '') / 6
end

function attemptData.deleteAll(queue, job)
  local key = queue.prefix .. KEY.attemptData
  attemptData.deleteSavedState(queue, job)
  if job.log then write('HDEL', key, getField(job.id, 'log')) end
  for attempt = attemptData.getFirstAttemptIndex(job), job.attempts or 0 do write('HDEL', key, getField(job.id, 'attempt', attempt)) end
end

return attemptData
