-- Returns a dead job to `waiting`.
local call = require('call')
local commands = require('commands')
local jobs = require('jobs')

local jobReplay = {}

-- A new record is new work with new keys. Without one, the job would repeat no step that a compensation has undone.
local function findWorkflowRejection(queue, job, record)
  if job.compensated and (job.unwinding or not record) then return job.unwinding and 'compensating' or 'compensated' end
  local link = not record and queue.meta.parentLinks and require('parent_links').find(queue, job.id)
  return link and link.cancelled and 'parent-ended' or nil
end

-- `options` is {record, keepsChildrenDead}, where a record replaces the job's and clears what its attempts saved.
-- Returns the state or the rule that prevents the replay, if any.
function jobReplay.replayJob(queue, job, options)
  if job.state ~= 'dead' then return job.state end
  local record = options.record
  local rejection = findWorkflowRejection(queue, job, record)
  if rejection then return rejection end
  if job.unique then
    if jobs.findByUniqueKey(queue, job.unique) then return 'key-held' end
    commands.write('HSET', queue.prefix .. KEY.uniqueKeys, job.unique, job.id)
  end
  -- The record may no longer name the same group as the status, and the success fast path relies on the record.
  if record or job.corrupt or job.reason == 'corrupt' then job.mended = true end
  job.unwinding = nil
  if record then
    if job.workflow then require('workflow_end').abandon(queue, job) end
    commands.write('HSET', queue.prefix .. KEY.records, job.id, record)
    job.size = #record
    require('attempt_data').deleteSavedState(queue, job)
  elseif job.deadChildren and not options.keepsChildrenDead then
    require('child_batches').replayDeadChildren(queue, job)
  end
  require('dead_letters').remove(queue, job)
  job.failed, job.lost, job.expires, job.requeuedAt, job.due = nil, nil, nil, nil, call.now
  job.deadlineAt, job.failedInOutage = nil, nil
  if job.deadline or queue.rules.deadline then require('deadlines').apply(queue, job, call.now) end
  require('state_indexes').addWaiting(queue, job)
  if queue.meta.parentLinks then require('parent_links').addChanges(queue, {job.id}, 'unfinished') end
end

return jobReplay
