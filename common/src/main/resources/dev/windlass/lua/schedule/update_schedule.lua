-- Changes one schedule in its queue.
-- Request: action, id, and what the action reads. put, seal and remove are steps of a change in the schedule registry, and
--   any process may send them. Each carries a revision from the registry. The field '' has the revision of the latest
--   removal, which substitutes for the removed states.
-- Response: stale, if a later revision has been applied; absent; moved, from seal.
-- Writes: schedules, ticks; and when remove releases an overlap barrier, groups and what cleanup writes.
-- Retry: safe.
local call = require('call')
local commands = require('commands')
local overlapBarrier = require('overlap_barrier')
local schedules = require('schedules')

local request, now, run, actions = call.request, call.now, commands.run, {}
local queue = require('queue_state').open(call.scope)
local id, schedulesKey, ticksKey = request.id, queue.prefix .. KEY.schedules, queue.prefix .. KEY.ticks

local function listTickFields()
  local fields = {}
  for index = 1, schedules.MAX_TICKS do fields[index] = schedules.getTickField(id, index) end
  return fields
end

local function getLastRemovalRevision()
  return tonumber(run('HGET', schedulesKey, '')) or 0
end

local function isStale(state)
  return request.revision < (state and state.revision or getLastRemovalRevision())
end

-- Unfinished runs stay in the old queue, which can no longer report their end.
local function importState(moved)
  local state = cmsgpack.unpack(moved.state)
  if #state.runs > 0 and state.rules.after then state.cursor = math.max(state.cursor, now) end
  state.sealed, state.dueScore, state.troubleScore, state.barrierScore, state.blockedGroup, state.owed = nil, nil, nil, nil, nil, nil
  overlapBarrier.addBlockers(queue, state, moved.queue, state.runs)
  state.runs = {}
  for index = 1, schedules.MAX_TICKS do
    local tick = moved.ticks[index] and schedules.decodeTable(moved.ticks[index])
    if tick then
      tick.queue, tick.outcome = tick.queue or moved.queue, tick.outcome or 'moved'
      schedules.saveTick(queue, id, index, tick)
    end
  end
  return state
end

-- A new timing counts from the time of the edit. A tick that was due by both timings, and has yet to fire, is kept.
local function applyTiming(state)
  local keepsDueTick = request.previous == state.due and state.due > state.cursor
  state.cursor = keepsDueTick and state.due - 1 or math.max(state.cursor, request.at)
  state.due = keepsDueTick and state.due or math.max(request.due, state.cursor)
  state.timing, state.anchor = request.timing, request.at
end

function actions.put(state)
  if isStale(state) then return {stale = true} end
  if not state and request.moved then state = importState(request.moved) end
  if not state or state.revision == 0 then
    state = schedules.newState(id)
    state.born, state.cursor = request.revision, request.at
    run('ZREM', ticksKey, '!' .. id, '>' .. id)
  end
  if state.timing ~= request.timing then
    applyTiming(state)
  elseif state.error then
    state.due = now
  end
  if request.rules.group and not state.rules.group then overlapBarrier.addBlockers(queue, state, queue.name, state.runs) end
  state.revision, state.rules, state.owner, state.size = request.revision, request.rules, request.owner, #request.definition
  state.error, state.errorAt, state.dueScore = nil, nil, nil
  commands.write('HSET', schedulesKey, id .. ' =', request.definition)
  schedules.saveAndNotify(queue, state)
  return {}
end

-- Stops the schedule in this queue permanently, and responds with what its next queue needs.
function actions.seal(state)
  if not state then return {} end
  if isStale(state) then return {stale = true} end
  if state.revision == 0 then return {} end
  state.sealed, state.revision = true, request.revision
  schedules.save(queue, state)
  return {moved = {queue = queue.name, state = cmsgpack.pack(state), ticks = run('HMGET', schedulesKey, unpack(listTickFields()))}}
end

function actions.remove(state)
  if state and isStale(state) then return {stale = true} end
  run('HSET', schedulesKey, '', string.format('%d', math.max(getLastRemovalRevision(), request.revision)))
  run('HDEL', schedulesKey, id, id .. ' =', unpack(listTickFields()))
  run('ZREM', ticksKey, id, '!' .. id, '>' .. id)
  if state then overlapBarrier.release(queue, state) end
  return {}
end

function actions.pause(state)
  if not state or state.sealed then return {absent = true} end
  state.paused, state.owed, state.missedAt, state.skips, state.skippingAt = true, nil, nil, nil, nil
  schedules.save(queue, state)
  return {}
end

-- `due` was computed from `revision`. If that revision is out of date, the leader computes the due time again.
function actions.resume(state)
  if not state or state.sealed then return {absent = true} end
  if state.paused then
    state.paused, state.cursor = nil, math.max(state.cursor, request.at)
    state.due = state.revision == request.revision and request.due or now
  end
  schedules.saveAndNotify(queue, state)
  return {}
end

call.checkDeadline()
local response = actions[request.action](schedules.get(queue, id))
if queue.groups then require('queue_transaction').notifyAndCommit(queue) else schedules.flush(queue) end
return call.respond(response)
