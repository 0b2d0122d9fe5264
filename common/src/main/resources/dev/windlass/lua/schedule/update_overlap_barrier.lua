-- The leader's writes for an overlap barrier: see overlap_barrier.lua.
-- Request: action. For release: id and revision of the schedule. For cancel: ids of the blockers that a tick has replaced.
-- Response: empty. A release does nothing if the schedule has changed since the leader read its blockers.
-- Writes: schedules, ticks, groups, and what cancelling and cleanup write.
-- Retry: returns the first response.
local call = require('call')

local request, actions = call.request, {}

function actions.release(queue)
  local schedules = require('schedules')
  local state = schedules.get(queue, request.id)
  if not state or state.sealed or state.revision ~= request.revision then return {} end
  require('overlap_barrier').release(queue, state)
  if state.rules.after then state.cursor = math.max(state.cursor, call.now) end
  schedules.saveAndNotify(queue, state)
  return {}
end

function actions.cancel(queue)
  local jobs = require('jobs')
  for _, job in ipairs(jobs.getAll(queue, request.ids)) do
    if job and not jobs.isFinished(job) and not job.cancelling then require('terminal_states').cancelJob(queue, job, 'replaced') end
  end
  return {}
end

return require('queue_transaction').applyOnce(actions[request.action])
