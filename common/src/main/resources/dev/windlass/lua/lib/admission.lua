-- Moves a chosen job that has a status from `waiting` to `running`. claims.lua describes `claim`.
local now = require('call').now
local claimToken = require('claim_token')
local indexEntry = require('index_entry')
local jobs = require('jobs')
local write = require('commands').write

local admission = {}

-- Adds what a worker needs of the job's status to the claim.
function admission.addStatus(claim, job)
  claim.statuses = claim.statuses or {}
  claim.statuses[job.id] = {job.failed or 0, job.attempts and job.requeuedAt or job.due or 0, job.steps or 0, job.checkpoint or false, job.suspect or false,
    job.workflow}
end

local function startJob(queue, claim, job)
  claim.bytes = claim.bytes + (job.size or 0)
  if job.group then require('groups').acquirePermit(queue, job, claim.startTime) end
  jobs.setState(queue, job, 'running')
  job.token = claim.token
  claim.ids[#claim.ids + 1] = job.id
  local mark = claimToken.formatMark(job, now)
  write('HSET', queue.prefix .. KEY.running, job.id, mark)
  if mark ~= claim.token then admission.addStatus(claim, job) end
end

-- Starts the job, or ends it if it must not start. Returns false, and stops the claim, if the job has to stay waiting.
function admission.admitJob(queue, claim, job)
  local largeBytes = require('fast_path').isLarge(job) and job.size or 0
  local prefetching = #claim.ids >= claim.permits
  if largeBytes > claim.largeBytesLeft or (prefetching and (job.expires or job.schedule or jobs.isAtMostOnce(queue, job))) then
    claim.stopped = true
    return false
  end
  claim.largeBytesLeft = claim.largeBytesLeft - largeBytes
  if job.suspect or job.group or job.priority then
    require('state_indexes').remove(queue, job)
  elseif job.expires then
    write('ZREM', queue.prefix .. KEY.expiring, job.id)
  end
  if job.corrupt then
    require('terminal_states').markDead(queue, job, 'corrupt')
  elseif job.expires and job.expires <= now then
    require('terminal_states').markExpired(queue, job)
  else
    startJob(queue, claim, job)
  end
  return true
end

function admission.admitEntry(queue, claim, entry)
  return admission.admitJob(queue, claim, jobs.get(queue, indexEntry.getJobId(entry)))
end

return admission
