-- Keeps count of the successes that the leader has sent a ping for (stored as `told`).
-- Request: ids; pinged, by id, {born, count} for the pings since the leader's last call; since, the time from which the
--   last success of a schedule that has no cursor yet needs a ping.
-- Response: cursors, each {id, born, successes, pingDue}.
-- Writes: schedules.
-- Retry: safe.
local call = require('call')
local jobs = require('jobs')
local schedules = require('schedules')

local request, queue, cursors = call.request, require('queue_state').open(call.scope), {}

-- Whether a run that was created after the last successful one has ended otherwise, or has had a failed attempt.
local function hasFailedSinceSuccess(state)
  local succeededTick, ids = state.succeededTick or 0, {}
  if (state.failedTick or 0) > succeededTick then return true end
  for i, run in ipairs(state.runs) do ids[i] = run.id end
  for _, job in ipairs(jobs.getAll(queue, ids)) do
    if job and (job.failed or 0) > 0 and job.tick > succeededTick then return true end
  end
  return false
end

schedules.load(queue, request.ids)
for _, id in ipairs(request.ids) do
  local state, pinged = schedules.get(queue, id), request.pinged[id]
  if state and not state.sealed then
    local previous = state.told
    state.told = previous or state.successes - ((state.lastSuccess or -1) >= request.since and 1 or 0)
    if pinged and pinged.born == state.born then state.told = math.max(state.told, pinged.count) end
    -- A late ping would report a failing schedule as healthy, so it is dropped.
    if state.told < state.successes and hasFailedSinceSuccess(state) then state.told = state.successes end
    if state.told ~= previous then schedules.save(queue, state) end
    cursors[#cursors + 1] = {id = id, born = state.born, successes = state.successes, pingDue = state.told < state.successes}
  end
end
schedules.flush(queue)
return call.respond({cursors = cursors})
