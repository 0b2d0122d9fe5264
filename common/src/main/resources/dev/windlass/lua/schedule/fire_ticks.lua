-- Advances schedules past their ticks. A step applies only if the schedule still has the revision and the cursor that the
-- step was planned from, so no tick fires twice, whoever sends the step and however often.
-- Request: steps, each {id, revision, from, cursor, due, firstMissed, missed (times), runs ({time, id, record,
--   catchUpGroup})}, or {id, revision, error}.
-- Response: for each step processed, in `dues` when its schedule is next due and in `applied` whether the step applied; fewer
--   than requested if the write budget ran out. fired, skipped and missed count ticks; unlisted.
-- Writes: schedules, ticks, and what enqueueing, cancelling, maintenance and cleanup write.
-- Retry: returns the first response. When Redis is out of memory, only a retry is accepted.
local call = require('call')
local commands = require('commands')
local jobs = require('jobs')
local runs = require('runs')
local schedules = require('schedules')
local transaction = require('queue_transaction')

local SKIPS_UNTIL_PROBLEM, ERROR_RETRY_MILLIS = 3, 60000
local now, steps = call.now, call.request.steps
local response = {dues = {}, applied = {}, fired = 0, skipped = 0, missed = 0}

-- Returns the jobs of the unfinished runs, and removes the other runs from the state.
local function refreshUnfinishedRuns(queue, state)
  local ids, unfinishedRuns, unfinishedJobs = {}, {}, {}
  for i, run in ipairs(state.runs) do ids[i] = run.id end
  for i, job in ipairs(jobs.getAll(queue, ids)) do
    if job and not jobs.isFinished(job) then unfinishedRuns[#unfinishedRuns + 1], unfinishedJobs[#unfinishedJobs + 1] = state.runs[i], job end
  end
  state.runs = unfinishedRuns
  return unfinishedJobs
end

-- Returns whether ticks must be skipped. The ticks of one step became due while no scheduler fired, so they do not
-- overlap one another.
local function applyOverlap(queue, state)
  local overlap, busy = state.rules.overlap, false
  for _, blocker in ipairs(overlap == 'replace' and state.blockers or {}) do blocker.replaced = blocker.kind ~= 'backfill' end
  if #state.runs == 0 or (overlap ~= 'skip' and overlap ~= 'replace') then return false end
  for i, job in ipairs(refreshUnfinishedRuns(queue, state)) do
    if overlap == 'skip' then
      busy = busy or job.state == 'waiting' or job.state == 'running' or job.state == 'suspended'
    elseif state.runs[i].kind ~= 'backfill' then
      require('terminal_states').cancelJob(queue, job, 'replaced')
    end
  end
  return busy
end

local function missTick(queue, state, time, reason)
  runs.recordTick(queue, state, {time = time, outcome = 'missed', reason = reason})
  response.missed = response.missed + 1
  return time
end

local function skipTick(queue, state, time, reason)
  runs.recordTick(queue, state, {time = time, outcome = 'skipped', reason = reason})
  response.skipped, state.skips = response.skipped + 1, (state.skips or 0) + 1
  if state.skips >= SKIPS_UNTIL_PROBLEM then state.skippingAt = state.skippingAt or now end
end

local function applyTicks(queue, state, step)
  local firstMissed, lastMissed, busy = step.firstMissed, nil, nil
  for _, time in ipairs(step.missed) do lastMissed = missTick(queue, state, time, 'downtime') end
  for _, run in ipairs(step.runs) do
    if state.rules.startWithin and run.time + state.rules.startWithin <= now then
      firstMissed, lastMissed = firstMissed or run.time, missTick(queue, state, run.time, 'expired')
    else
      if busy == nil and not run.catchUpGroup then busy = applyOverlap(queue, state) end
      if busy then
        skipTick(queue, state, run.time, 'overlap')
      elseif require('queue_limits').getCapacity(queue) <= 0 then
        skipTick(queue, state, run.time, 'queue-full')
      else
        runs.addRun(queue, state, run)
        response.fired, state.skips, state.skippingAt = response.fired + 1, nil, nil
        -- A catch-up spans several steps, and none of its runs makes up for the ticks that it left out.
        if run.catchUpGroup then state.mendedAfter = state.ticks end
      end
    end
  end
  if lastMissed then schedules.recordMissedTicks(state, firstMissed, lastMissed) end
  local firstTime = step.missed[1] or (step.runs[1] and step.runs[1].time)
  state.owed = state.owed or (state.rules.expect and firstTime)
  state.cursor, state.due = state.rules.after and firstTime and now or step.cursor, step.due
end

local function applyStep(queue, state, step)
  if not schedules.isActive(state) or state.revision ~= step.revision then return false end
  if step.error then
    state.error, state.errorAt, state.due = step.error, state.errorAt or now, now + ERROR_RETRY_MILLIS
    return true
  end
  if state.cursor ~= step.from or step.cursor > math.max(now, step.from) then return false end
  state.error, state.errorAt = nil, nil
  if not (state.rules.after and #state.runs > 0) then
    applyTicks(queue, state, step)
  elseif #refreshUnfinishedRuns(queue, state) == 0 then
    state.cursor = math.max(state.cursor, now)
  end
  return true
end

local function loadSchedulesAndRuns(queue)
  local ids, oldestRunIds = {}, {}
  for i, step in ipairs(steps) do ids[i] = step.id end
  schedules.load(queue, ids)
  for _, id in ipairs(ids) do
    local state = schedules.get(queue, id)
    if state and state.runs[1] then oldestRunIds[#oldestRunIds + 1] = state.runs[1].id end
  end
  jobs.load(queue, oldestRunIds)
end

require('request_dedup').checkMemory()
return transaction.applyOnce(function(queue)
  transaction.runMaintenanceIfDue(queue)
  loadSchedulesAndRuns(queue)
  for i, step in ipairs(steps) do
    local state = schedules.get(queue, step.id)
    response.applied[i] = state and applyStep(queue, state, step)
    if response.applied[i] then schedules.save(queue, state) end
    response.dues[i] = state and schedules.isActive(state) and state.due or NEVER
    if response.dues[i] == NEVER then commands.write('ZREM', queue.prefix .. KEY.ticks, step.id) end
    if commands.isWriteBudgetExhausted() then break end
  end
  response.unlisted = response.fired > 0 and require('queue_state').markRegistered(queue)
  return response
end)
