-- What the calls of Java workers and of pull workers have in common. attempt/ack_and_claim.lua describes the fields.
local call = require('call')

local workerCalls = {}
-- Records cost far less to read outside Lua, which is worth a second round trip once they are many or large.
local MAX_INLINE_JOBS, MAX_INLINE_BYTES = 200, 32 * 1024

-- Applies the `successes` and `reports` of `request.worker`. Returns the ids whose token is stale, or nil if there are none.
function workerCalls.applyReports(queue, request)
  local reports = request.reports or {}
  if request.successes then require('success_fast_path').apply(queue, request.worker, request.successes, reports) end
  return reports[1] and require('attempt_reports').apply(queue, reports)
end

function workerCalls.fitsInline(jobCount, byteCount)
  return jobCount < MAX_INLINE_JOBS and byteCount <= MAX_INLINE_BYTES
end

function workerCalls.addRecords(queue, response, ids, inline)
  local fields, key = require('records').getFields(queue, ids), queue.prefix .. KEY.records
  response.fields = (fields ~= ids or not inline) and fields or nil
  if inline then response.valuesAt = call.attach(redis.call('HMGET', key, unpack(fields))) else response.valuesKey = key end
end

function workerCalls.addSettings(queue, response, knownVersion)
  local version = queue.meta.settingsVersion or ''
  if knownVersion ~= version then
    response.settingsVersion, response.settings = version, redis.call('HGET', queue.prefix .. KEY.meta, 'settings') or nil
  end
end

-- For the retry of a call: returns a claim with those of the concatenated ids that `token` still holds.
function workerCalls.restoreClaim(queue, token, concatenatedIds)
  local claim, ids = require('claims').create(token), {}
  for offset = 1, #concatenatedIds, ID_LENGTH do ids[#ids + 1] = string.sub(concatenatedIds, offset, offset + ID_LENGTH - 1) end
  for _, job in ipairs(require('jobs').getAll(queue, ids)) do
    if job and job.token == token then
      claim.ids[#claim.ids + 1] = job.id
      if job.entry ~= job.id or job.cancelling then require('admission').addStatus(claim, job) end
    end
  end
  return claim
end

return workerCalls
