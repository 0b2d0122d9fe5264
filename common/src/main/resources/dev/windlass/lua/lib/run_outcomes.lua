-- Applies the end of a run to its schedule. `state.runs` has {id, time, kind} for the latest unfinished runs.
local call = require('call')
local commands = require('commands')
local schedules = require('schedules')

local runOutcomes = {}

function runOutcomes.addEndedRun(queue, job)
  queue.endedRuns = queue.endedRuns or {}
  table.insert(queue.endedRuns, {
    id = job.id, schedule = job.schedule, born = job.born, tick = job.tick, time = job.nominal, ended = job.ended,
    outcome = job.reason == 'expired' and 'missed' or job.state, reason = job.reason,
    took = job.state == 'succeeded' and job.ended - (job.started or job.ended) or job.took,
  })
end

local function applySuccess(state, run)
  state.lastSuccess, state.successes = math.max(run.ended, state.lastSuccess or 0), state.successes + 1
  if state.missedAt and run.tick > state.mendedAfter then state.missedAt = nil end
  state.succeededTick, state.failedTick, state.owed = math.max(run.tick, state.succeededTick or 0), nil, nil
  for _, other in ipairs(state.runs) do
    if not other.kind and other.time > run.time then state.owed = state.owed or other.time end
  end
end

local function applyOutcome(queue, state, run, tick)
  for i, other in ipairs(state.runs) do
    if other.id == run.id then
      table.remove(state.runs, i)
      break
    end
  end
  if tick and tick.job == run.id then
    tick.outcome, tick.reason, tick.ended, tick.took = run.outcome, run.reason, run.ended, run.took
    schedules.saveTick(queue, state.id, run.tick, tick)
  end
  if run.outcome == 'succeeded' then applySuccess(state, run) else state.failedTick = math.max(run.tick, state.failedTick or 0) end
  if run.outcome == 'missed' then schedules.recordMissedTicks(state, run.time, run.time) end
  if not state.rules.after then return schedules.save(queue, state) end
  state.cursor = math.max(state.cursor, call.now)
  schedules.saveAndNotify(queue, state)
end

function runOutcomes.flush(queue)
  local ids, tickFields, hasPingToSend = {}, {}, false
  for i, run in ipairs(queue.endedRuns) do ids[i], tickFields[i] = run.schedule, schedules.getTickField(run.schedule, run.tick) end
  schedules.load(queue, ids)
  for i, tick in ipairs(commands.run('HMGET', queue.prefix .. KEY.schedules, unpack(tickFields))) do
    local run, state = queue.endedRuns[i], schedules.get(queue, ids[i])
    -- A schedule that was deleted and created again is another schedule.
    if state and state.born == run.born then
      applyOutcome(queue, state, run, tick and schedules.decodeTable(tick))
      hasPingToSend = hasPingToSend or (state.told and run.outcome == 'succeeded')
    end
  end
  if hasPingToSend then call.publish('successes', queue.name) end
end

return runOutcomes
