-- A queue's counts and settings. Read-only.
-- Request: causes, to add the largest counts of dead jobs by cause; declared, to add the declared settings.
-- Response: queue, its `meta`; settings; waitingSince, the earliest due time in a status, and waitingRecords, the records of
--   jobs that may be older and have no due time in a status; causes, as cause, count, cause...; declared.
local call = require('call')
local jobs = require('jobs')

local MAX_EXAMINED_JOBS = 100

local request, queue = call.request, require('queue_state').open(call.scope)
local prefix, counts, list = queue.prefix, queue.counts, queue.meta.list
local stored = redis.call('HMGET', prefix .. KEY.meta, 'settings', 'declared')
local response = {queue = queue.meta, settings = stored[1] or nil, declared = request.declared and stored[2] or nil, waitingRecords = {}}

local function addDueTime(time)
  if time then response.waitingSince = math.min(time, response.waitingSince or time) end
end

local function addWaitingJob(entry)
  local job = jobs.getAll(queue, {entry}, 'waiting')[1]
  if job.due then
    addDueTime(job.due)
  else
    response.waitingRecords[#response.waitingRecords + 1] = require('records').get(queue, job.id)
  end
  return job
end

-- Requeued jobs are at the head of the list in any order, and the jobs after them are in order of their due times.
local function addListHead()
  local entries, tombstoned = require('waiting_list').peek(queue, 0, math.min(list.gone + MAX_EXAMINED_JOBS, BATCH_SIZE))
  local examinedCount = 0
  for i, entry in ipairs(entries) do
    if not (tombstoned and tombstoned[i] == 1) then
      examinedCount = examinedCount + 1
      if not addWaitingJob(entry).requeuedAt or examinedCount == MAX_EXAMINED_JOBS then return end
    end
  end
end

if counts.waiting > 0 then addListHead() end
if counts.waiting > list.live then
  addDueTime(tonumber(redis.call('ZRANGE', prefix .. KEY.waitingSince, 0, 0, 'WITHSCORES')[2]))
  for _, entry in ipairs(redis.call('ZRANGE', prefix .. KEY.suspects, 0, MAX_EXAMINED_JOBS - 1)) do addWaitingJob(entry) end
end
if request.causes and counts.dead > 0 then response.causes = require('dead_letters').readLargestCauses(queue) end
return call.respond(response)
