-- Applies the successes whose mark in `running` says that the status need not be read (see claim_token.lua).
-- A batch is {token, status, bytes, ids}, with results and groups if any of its jobs has one. `status` is the packed
-- status of a succeeded job, and `bytes` the size of the jobs' records and results.
local commands = require('commands')
local history = require('history')
local leases = require('leases')

local successFastPath = {}
local run = commands.run

local function readMarks(queue, batches)
  local ids = batches[1].ids
  if batches[2] then
    local idCount = 0
    ids = {}
    for _, batch in ipairs(batches) do
      local batchIds = batch.ids
      for i = 1, #batchIds do ids[idCount + i] = batchIds[i] end
      idCount = idCount + #batchIds
    end
  end
  return run('HMGET', queue.prefix .. KEY.running, unpack(ids))
end

-- Returns the packed status and the attempt data bytes of the batch's jobs with this mark, or nil for the slow path.
local function getStatus(batch, mark)
  if mark == batch.token then return batch.status, 0 end
  local status = cmsgpack.unpack(batch.status)
  if mark and require('claim_token').copyRetainedValues(mark, batch.token, status) then return cmsgpack.pack(status), status.noteBytes end
end

local function addToSlowPath(reports, batch, id, result)
  if not batch.report then
    batch.report = {ids = {}, results = {}, token = batch.token, decision = 'succeed', status = cmsgpack.unpack(batch.status)}
    reports[#reports + 1] = batch.report
  end
  local index = #batch.report.ids + 1
  batch.report.ids[index], batch.report.results[index] = id, result
end

-- Appends every other success to `reports`, to be applied or rejected by attempt_reports.lua.
function successFastPath.apply(queue, worker, batches, reports)
  local marks, markOffset = readMarks(queue, batches), 0
  local ids, statusFields, resultFields, jobCount, resultCount, byteCount, attemptDataBytes = {}, {}, {}, 0, 0, 0, 0
  local circuitBreaker = (queue.rules.circuitBreaker or queue.rules.groupCircuitBreaker) and require('circuit_breaker')
  local runLog = queue.rules.runLog and require('run_log')
  for _, batch in ipairs(batches) do
    local batchIds, results, groupNames, previousCount = batch.ids, batch.results, batch.groups, jobCount
    local groups = groupNames and require('groups')
    if groups then groups.load(queue, groupNames) end
    local mark, status, jobAttemptDataBytes
    for i = 1, #batchIds do
      local id, result = batchIds[i], results and results[i]
      if marks[markOffset + i] ~= mark then
        mark = marks[markOffset + i]
        status, jobAttemptDataBytes = getStatus(batch, mark)
      end
      if status then
        jobCount, attemptDataBytes = jobCount + 1, attemptDataBytes + jobAttemptDataBytes
        ids[jobCount], statusFields[2 * jobCount - 1], statusFields[2 * jobCount] = id, id, status
        if result then resultFields[resultCount + 1], resultFields[resultCount + 2], resultCount = id, result, resultCount + 2 end
        if runLog then runLog.addJob(queue, id, status, result) end
        if circuitBreaker then circuitBreaker.recordSuccess(queue, groups and groupNames[i] or nil) end
        if groups and groupNames[i] then groups.releasePermit(queue, groupNames[i], id) end
      else
        addToSlowPath(reports, batch, id, result)
      end
    end
    markOffset, byteCount = markOffset + #batchIds, byteCount + math.floor(batch.bytes * (jobCount - previousCount) / #batchIds)
  end
  if jobCount == 0 then return end
  run('HDEL', queue.prefix .. KEY.running, unpack(ids))
  run('HSET', queue.prefix .. KEY.status, unpack(statusFields))
  if resultCount > 0 then
    run('HSET', queue.prefix .. KEY.results, unpack(resultFields))
    queue.meta.hasResults = true
    if require('encodings').isConversionDue(queue.totals.succeeded, jobCount) then
      require('encodings').convertHash(queue.prefix .. KEY.results)
    end
  end
  queue.counts.running, queue.totals.succeeded = queue.counts.running - jobCount, queue.totals.succeeded + jobCount
  leases.addJobs(queue, worker, -jobCount)
  history.add(queue, jobCount == 1 and ids[1] or table.concat(ids), byteCount + attemptDataBytes, attemptDataBytes > 0)
  if queue.meta.parentLinks then require('parent_links').addChanges(queue, ids, 'succeeded') end
  for i = 1, queue.meta.watched and jobCount or 0 do require('watchers').addEndedJob(queue, ids[i]) end
end

return successFastPath
