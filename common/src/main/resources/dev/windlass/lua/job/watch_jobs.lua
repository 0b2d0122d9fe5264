-- Requests a notification on the `ended` channel when jobs end.
-- Request: ids.
-- Response: ended, the ids of jobs that have already ended or do not exist.
-- Writes: meta, watched, and what cleanup writes.
-- Retry: returns the first response.
local call = require('call')
local jobs = require('jobs')
local write = require('commands').write

local ids = call.request.ids
if not require('queue_state').open(call.scope).exists then return call.respond({ended = ids}) end
return require('queue_transaction').applyOnce(function(queue)
  local ended = {}
  for i, job in ipairs(jobs.getAll(queue, ids)) do
    if not job or jobs.isFinished(job) then
      ended[#ended + 1] = ids[i]
    else
      write('SADD', queue.prefix .. KEY.watched, job.id)
      queue.meta.watched = true
    end
  end
  return {ended = ended}
end)
