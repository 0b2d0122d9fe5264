-- A claim token is worker/sequence/time. The hash `running` maps each running job to a mark, which is its token and a suffix:
--   none                              a success may overwrite the job's status
--   #attempts,attemptDataBytes,due    a success need only keep these values
--   +                                 a success must read the status
--   !                                 the same, and the job has been cancelled
-- ClaimToken.java parses the same marks.
local claimToken = {}
-- The jobs of one claim share their mark, so each mark is parsed once.
local tokenOfMark, workerOfMark = {}, {}

function claimToken.fromMark(mark)
  tokenOfMark[mark] = tokenOfMark[mark] or string.match(mark, '^[^+!#]*')
  return tokenOfMark[mark]
end

-- Takes a token or a mark.
function claimToken.getWorker(mark)
  workerOfMark[mark] = workerOfMark[mark] or string.match(mark, '^[^/]*')
  return workerOfMark[mark]
end

function claimToken.getClaimTime(token)
  return tonumber(string.match(token, '[^/]*$'))
end

function claimToken.formatChangedMark(job)
  return job.token .. (job.cancelling and '!' or '+')
end

function claimToken.formatMark(job, now)
  if require('fast_path').needsStatusAtSuccess(job) then return job.token .. '+' end
  return job.attempts and string.format('%s#%d,%d,%d', job.token, job.attempts, job.noteBytes, job.due or now) or job.token
end

-- If the mark has the `#` form for this token, copies its values to `status` and returns true.
function claimToken.copyRetainedValues(mark, token, status)
  local markToken, attemptCount, attemptDataBytes, due = string.match(mark, '^([^#]*)#(%d+),(%d+),(%d+)$')
  if markToken ~= token then return false end
  status.attempts, status.noteBytes, status.due = tonumber(attemptCount), tonumber(attemptDataBytes), tonumber(due)
  return true
end

return claimToken
