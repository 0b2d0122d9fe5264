-- Applies the reports of pull workers to one or more queues (see multi_queue.lua), and then runs maintenance.
-- Request, for each queue, in the order of application:
--   updates, as in save_attempt_data.lua, each with a stepDigest or a logDigest if it has a step or log lines; maxSteps and maxBytes
--   extensions, each {id, token} with leaseMillis or a deadline, and onExpiry (see job_leases.lua)
--   completions, each with a worker, its successes and reports as in ack_and_claim.lua, and the ids and claimTimes of their jobs;
--     and lateSuccessIds, a set of the successes that still count after their lease has expired
-- Response, for each queue: updates, each 'applied', 'stale', 'too-many-steps' or 'too-large'; extensions, each {deadline, cancelled},
--   or false if stale; completions, each a map from the ids whose token is stale to how that claim ended (see ended_claims.lua).
-- Writes: meta, leaseDeadlines, leaseData, leaseCounts, and what ack_and_claim.lua and save_attempt_data.lua write.
-- Retry: returns the first response.
local call = require('call')
local commands = require('commands')
local jobLeases = require('job_leases')
local transaction = require('queue_transaction')

local function applyUpdate(queue, request, update)
  local job = require('jobs').get(queue, update.id)
  if not job or job.token ~= update.token then return 'stale' end
  if update.stepDigest or update.logDigest then
    local data = jobLeases.getData(queue, job.id)
    if update.stepDigest then
      if string.find(data.stepDigests or '', update.stepDigest, 1, true) then return 'applied' end
      if (job.steps or 0) >= request.maxSteps then return 'too-many-steps' end
      if (job.noteBytes or 0) + #update.steps[1] > request.maxBytes then return 'too-large' end
      data.stepDigests = (data.stepDigests or '') .. update.stepDigest
    else
      if data.logDigest == update.logDigest then return 'applied' end
      data.logDigest = update.logDigest
    end
    jobLeases.saveData(queue, job.id, data)
  end
  require('attempt_updates').apply(queue, job, update)
  return 'applied'
end

local function extendLease(queue, extension)
  local mark = commands.run('HGET', queue.prefix .. KEY.running, extension.id)
  if not mark or require('claim_token').fromMark(mark) ~= extension.token then return false end
  local deadline, data = extension.deadline or call.now + extension.leaseMillis, jobLeases.getData(queue, extension.id)
  jobLeases.setDeadline(queue, {extension.id}, deadline)
  if data.onExpiry or extension.onExpiry then
    data.onExpiry = extension.onExpiry
    jobLeases.saveData(queue, extension.id, data)
  end
  return {deadline = deadline, cancelled = string.sub(mark, -1) == '!'}
end

local function completeAttempts(queue, completion)
  local endedIds, earlierOutcomes = completion.ids, {}
  local staleIds = require('worker_calls').applyReports(queue, completion)
  if staleIds then
    local isStale = {}
    for _, id in ipairs(staleIds) do isStale[id] = true end
    endedIds = {}
    for i, id in ipairs(completion.ids) do
      if isStale[id] then
        local endedClaims, claimedAt = require('ended_claims'), completion.claimTimes[i]
        if completion.lateSuccessIds[id] then endedClaims.applyLateSuccess(queue, id, completion.worker, claimedAt) end
        earlierOutcomes[id] = endedClaims.findOutcome(queue, id, completion.worker, claimedAt)
      else
        endedIds[#endedIds + 1] = id
      end
    end
  end
  if endedIds[1] then jobLeases.remove(queue, completion.worker, endedIds) end
  return earlierOutcomes
end

local function applyReports(request)
  local queue, response = transaction.open(request.queue), {updates = {}, extensions = {}, completions = {}}
  queue.recordSizes = {}
  for _, update in ipairs(request.updates) do queue.recordSizes[update.id] = update.recordSize end
  for i, update in ipairs(request.updates) do response.updates[i] = applyUpdate(queue, request, update) end
  for i, extension in ipairs(request.extensions) do response.extensions[i] = extendLease(queue, extension) end
  for i, completion in ipairs(request.completions) do response.completions[i] = completeAttempts(queue, completion) end
  transaction.runMaintenanceIfDue(queue)
  transaction.notifyAndCommit(queue)
  return response, response, request.cost
end

return require('multi_queue').applyOnce(applyReports)
