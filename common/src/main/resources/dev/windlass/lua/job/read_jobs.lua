-- Reads jobs, as many as fit in a response. Read-only.
-- Request: ids, or unique, the digest of a unique key; record, lastAttempt and result, to add those parts to each status;
--   state, which is assumed for a job with a corrupt status.
-- Response: jobs, with false for a job that does not exist; fewer than requested if they are large.
local attemptData = require('attempt_data')
local call = require('call')
local jobs = require('jobs')

local MAX_RESPONSE_BYTES = 1024 * 1024
local request, queue = call.request, require('queue_state').open(call.scope)
local holder = request.unique and jobs.findByUniqueKey(queue, request.unique)
local found, byteCount = {}, 0

-- Returns the key suffix and field of each requested part, by the part's name.
local function locateParts(job)
  local parts = {}
  if request.record then
    job.record = require('records').getPacked(queue, job.id)
    if job.record then byteCount = byteCount + #job.record else parts.record = {KEY.records, job.id} end
  end
  if request.result and job.state == 'succeeded' then parts.result = {KEY.results, job.id} end
  if request.lastAttempt and job.attempts then parts.lastAttempt = {KEY.attemptData, attemptData.getField(job.id, 'attempt', job.attempts)} end
  if request.record and job.progress then parts.lastProgress = {KEY.attemptData, attemptData.getField(job.id, 'progress')} end
  return parts
end

for i, job in ipairs(jobs.getAll(queue, request.ids or {holder and holder.id})) do
  if job then
    if request.state == 'dead' and jobs.hasNoStatus(job) then job.corrupt, job.entry = true, nil end
    if job.corrupt then job.reason, job.state = 'corrupt', not (job.entry or job.token) and request.state or job.state end
    local parts = locateParts(job)
    for _, part in pairs(parts) do byteCount = byteCount + redis.call('HSTRLEN', queue.prefix .. part[1], part[2]) end
    if i > 1 and byteCount > MAX_RESPONSE_BYTES then break end
    for name, part in pairs(parts) do job[name] = redis.call('HGET', queue.prefix .. part[1], part[2]) or nil end
    job.firstAttempt = job.attempts and attemptData.getFirstAttemptIndex(job)
  end
  found[i] = job
end
return call.respond({jobs = found})
