-- The frame of a script that serves several queues in one call, so that they share its fixed cost.
-- Request: queues, a list of requests, each with the name of its `queue`.
-- Response: appliedAt, the time of the first application; queues, a response or {error} for each request. The list is
--   shorter than the request's if the call reached its job budget, and the caller then sends the rest again.
local call = require('call')
local commands = require('commands')
local requestDedup = require('request_dedup')

local multiQueue = {}
local QUEUE_COST_IN_JOBS = 3

local function describeError(failure)
  return {error = type(failure) == 'table' and failure.err or tostring(failure)}
end

-- Returns the response of `read(request)` for each request.
function multiQueue.readEach(read)
  local responses = {}
  for i, request in ipairs(call.request.queues) do
    local succeeded, response = pcall(read, request)
    responses[i] = succeeded and response or describeError(response)
  end
  return responses
end

-- `apply(request)` returns the response, the outcome to cache, and the number of jobs that it processed.
-- `respondToRetry(request, outcome, appliedAt)` returns the response to a retry; by default that is the outcome.
function multiQueue.applyOnce(apply, respondToRetry)
  local cached, requests, responses = requestDedup.findOutcome(), call.request.queues, {}
  if cached then
    for i, outcome in ipairs(cached.queues) do
      local failed = type(outcome) == 'table' and outcome.error
      responses[i] = respondToRetry and not failed and respondToRetry(requests[i], outcome, cached.appliedAt) or outcome
    end
  else
    local outcomes, totalJobCount = {}, 0
    for i = 1, #requests do
      -- An error in one queue, such as a key of the wrong type, must not fail the others.
      local succeeded, response, outcome, jobCount = pcall(apply, requests[i])
      if not succeeded then
        commands.discard()
        response = describeError(response)
        outcome, jobCount = response, 0
      end
      responses[i], outcomes[i], totalJobCount = response, outcome, totalJobCount + jobCount + QUEUE_COST_IN_JOBS
      if totalJobCount >= BATCH_SIZE or commands.isWriteBudgetExhausted() then break end
    end
    cached = {appliedAt = call.now, queues = outcomes}
  end
  requestDedup.saveOutcome(cached)
  return call.respond({appliedAt = cached.appliedAt, queues = responses})
end

return multiQueue
