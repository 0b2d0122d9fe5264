-- Creates a schedule's runs, and records its ticks.
local jobInsertion = require('job_insertion')
local schedules = require('schedules')

local runs = {}

function runs.recordTick(queue, state, tick)
  state.ticks = state.ticks + 1
  schedules.saveTick(queue, state.id, state.ticks, tick)
end

-- `run` is {time, id, record, catchUpGroup}. `kind` is nil for a tick, and otherwise says how an operator requested the run.
function runs.addRun(queue, state, run, kind)
  runs.recordTick(queue, state, {time = run.time, job = run.id, kind = kind})
  local startWithin = not kind and state.rules.startWithin
  local group = state.rules.group or run.catchUpGroup
  if group and state.blockers then require('overlap_barrier').blockGroup(queue, state, group) end
  jobInsertion.addJob(queue, run.id, run.record, {
    schedule = state.id, born = state.born, tick = state.ticks, nominal = run.time, size = #run.record,
    group = group, expires = startWithin and run.time + startWithin or nil,
  })
  -- The group keeps runs from overlapping, so evicting the oldest loses nothing and keeps the state small.
  if #state.runs == schedules.MAX_TICKS then table.remove(state.runs, 1) end
  state.runs[#state.runs + 1] = {id = run.id, time = run.time, kind = kind}
end

return runs
