-- Reads a queue's schedules. Read-only.
-- Request: view, and what that view reads.
-- Response: see each view.
local call = require('call')
local schedules = require('schedules')

local MAX_RESPONSE_BYTES, PAGE_SIZE = 1024 * 1024, 200
local request, now, views = call.request, call.now, {}
local queue = require('queue_state').open(call.scope)
local schedulesKey, ticksKey = queue.prefix .. KEY.schedules, queue.prefix .. KEY.ticks

-- The states and definitions of as many of the first ids as fit in a response. An absent schedule is false.
local function readStates(ids)
  schedules.load(queue, ids)
  local states, definitionFields, byteCount = {}, {}, 0
  for i, id in ipairs(ids) do
    local state = schedules.get(queue, id)
    byteCount = byteCount + (state and state.size or 0)
    if i > 1 and byteCount > MAX_RESPONSE_BYTES then break end
    states[i], definitionFields[i] = state, id .. ' ='
  end
  for i, definition in ipairs(#definitionFields > 0 and redis.call('HMGET', schedulesKey, unpack(definitionFields)) or {}) do
    local state = states[i]
    if state then state.definition, state.unfinished, state.runs = definition or nil, #state.runs, nil end
  end
  return states
end

function views.states()
  return {states = readStates(request.ids), settings = redis.call('HGET', queue.prefix .. KEY.meta, 'settings') or nil}
end

-- The schedules due from `from` to `to`, in order. `after` is the last id of the previous page, which was due at `from`.
-- `following` is when the next schedule is due.
function views.due()
  local after = request.after
  local first = after and tonumber(redis.call('ZSCORE', ticksKey, after)) == request.from and redis.call('ZRANK', ticksKey, after) + 1
    or redis.call('ZCOUNT', ticksKey, '-inf', string.format('(%d', request.from))
  local entries, ids = redis.call('ZRANGE', ticksKey, first, first, 'WITHSCORES'), {}
  if entries[1] and tonumber(entries[2]) <= request.to then
    entries = redis.call('ZRANGE', ticksKey, first, first + PAGE_SIZE, 'WITHSCORES')
  end
  for i = 1, math.min(#entries / 2, PAGE_SIZE) do
    if tonumber(entries[2 * i]) <= request.to then ids[i] = entries[2 * i - 1] end
  end
  local states = readStates(ids)
  for i = 1, #states do
    states[i] = states[i] or schedules.newState(ids[i])
    states[i].due = tonumber(entries[2 * i])
  end
  return {states = states, following = tonumber(entries[2 * #states + 2]) or NEVER, listed = queue.meta.listed}
end

-- Up to `maxCount` schedules that have a problem, and as many that have been due for longer than `overdue`.
function views.problems()
  local ids = redis.call('ZRANGEBYSCORE', ticksKey, 0, now - request.overdue, 'LIMIT', 0, request.maxCount)
  for _, member in ipairs(redis.call('ZRANGEBYSCORE', ticksKey, -now, '(0', 'LIMIT', 0, request.maxCount)) do
    ids[#ids + 1] = string.sub(member, 2)
  end
  schedules.load(queue, ids)
  local states, seen = {}, {}
  for _, id in ipairs(ids) do
    local state = not seen[id] and schedules.get(queue, id)
    if state then
      state.unfinished, state.runs, seen[id] = #state.runs, nil, true
      states[#states + 1] = state
    end
  end
  return {states = states}
end

-- Up to `maxCount` ticks, newest first, from number `from`. A tick that has no outcome yet shows its job's state.
function views.ticks()
  local jobs, state = require('jobs'), schedules.get(queue, request.id)
  if not state or state.sealed then return {absent = true} end
  local newest, oldest = math.min(request.from or NEVER, state.ticks), math.max(state.ticks - schedules.MAX_TICKS + 1, 1)
  local ticks, last = {}, math.max(oldest, newest - request.maxCount + 1)
  for number = newest, last, -1 do
    local tick = schedules.decodeTable(redis.call('HGET', schedulesKey, schedules.getTickField(state.id, number)))
    if tick and tick.job then
      local job = (not tick.outcome or tick.outcome == 'dead') and not tick.queue and jobs.get(queue, tick.job)
      if job and not jobs.isFinished(job) then tick = {time = tick.time, job = tick.job, kind = tick.kind, outcome = job.state} end
      if not tick.outcome then tick.outcome, tick.reason = 'cancelled', 'deleted' end
    end
    ticks[#ticks + 1] = tick
  end
  return {ticks = ticks, next = last > oldest and last - 1 or nil}
end

-- The first schedules that have an overlap barrier.
function views.barriers()
  local barriers = {}
  for _, member in ipairs(redis.call('ZRANGEBYSCORE', ticksKey, '-inf', string.format('%d', -NEVER), 'LIMIT', 0, PAGE_SIZE)) do
    local state = schedules.get(queue, string.sub(member, 2))
    if state then barriers[#barriers + 1] = {id = state.id, revision = state.revision, blockers = state.blockers} end
  end
  return {barriers = barriers}
end

-- Whether any of the jobs with these `ids` is running, and whether any is unfinished.
function views.runs()
  local jobs, response = require('jobs'), {}
  for _, job in ipairs(jobs.getAll(queue, request.ids)) do
    if job and not jobs.isFinished(job) then response.unfinished, response.running = true, response.running or job.state == 'running' end
  end
  return response
end

return call.respond(views[request.view]())
