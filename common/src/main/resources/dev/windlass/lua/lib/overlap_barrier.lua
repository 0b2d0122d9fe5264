-- Keeps a schedule's new runs waiting for the runs that its group does not cover: those in a previous queue, and those created
-- under `overlap: allow`. `state.blockers` lists them as {queue, id, kind, replaced}. The leader polls them, and releases
-- the barrier.
local groups = require('groups')
local jobs = require('jobs')

local overlapBarrier = {}

-- Adds unfinished runs of `runQueueName` to the blockers. A grouped run in the schedule's own queue is left out: the group
-- already keeps it apart, and the barrier would block that run itself.
function overlapBarrier.addBlockers(queue, state, runQueueName, runs)
  local candidates, blockers, seen = {unpack(state.blockers or {})}, {}, {}
  for _, run in ipairs(runs) do candidates[#candidates + 1] = {queue = runQueueName, id = run.id, kind = run.kind} end
  for _, run in ipairs(candidates) do
    local job = run.queue == queue.name and jobs.get(queue, run.id)
    if not seen[run.id] and not (job and job.group) then blockers[#blockers + 1], seen[run.id] = run, true end
  end
  state.blockers = (#blockers > 0 or state.blockedGroup) and blockers or nil
end

function overlapBarrier.blockGroup(queue, state, group)
  state.blockedGroup = group
  groups.throttleUntil(queue, group, NEVER)
end

-- Must be followed by a commit of the queue's transaction.
function overlapBarrier.release(queue, state)
  local group = state.blockedGroup
  if group then
    groups.load(queue, {group})[group].heldUntil = nil
    require('round_robin').notifyPermitReleased(queue, group)
  end
  state.blockers, state.blockedGroup = nil, nil
end

return overlapBarrier
