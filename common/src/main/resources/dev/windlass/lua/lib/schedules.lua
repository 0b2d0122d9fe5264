-- The schedules that feed a queue. The hash `schedules` has each one's state under its id, its definition under
-- "id =", and a ring of its latest ticks under "id 0" to "id 99". All ticks up to a state's `cursor` have been handled.
-- The sorted set `ticks` has when each schedule is next `due`, and under "!id", negated, since when it has had a problem.
-- A schedule that has an overlap barrier is also listed there under ">id", at -NEVER.
local call = require('call')
local commands = require('commands')

local schedules = {MAX_TICKS = 100}
local write, now = commands.write, call.now
local AFTER_SCHEDULE_POLL_MILLIS = 30000

local function getCache(queue)
  queue.schedules = queue.schedules or {states = {}, changed = {}}
  return queue.schedules
end

-- Returns nil for a missing or corrupt value.
function schedules.decodeTable(packed)
  local decoded, value = pcall(cmsgpack.unpack, packed)
  return decoded and type(value) == 'table' and value or nil
end

function schedules.newState(id)
  return {id = id, revision = 0, cursor = now, due = now, rules = {}, runs = {}, ticks = 0, successes = 0, size = 0}
end

function schedules.load(queue, ids)
  if #ids == 0 then return end
  local states = getCache(queue).states
  for i, packed in ipairs(commands.run('HMGET', queue.prefix .. KEY.schedules, unpack(ids))) do
    local id = ids[i]
    if states[id] == nil then
      local state = packed and schedules.decodeTable(packed)
      states[id] = state and state.id == id and state or packed and schedules.newState(id)
    end
  end
end

-- Returns the state, or false if there is none. A corrupt state has revision 0.
function schedules.get(queue, id)
  if getCache(queue).states[id] == nil then schedules.load(queue, {id}) end
  return queue.schedules.states[id]
end

function schedules.getTickField(id, number)
  return id .. ' ' .. number % schedules.MAX_TICKS
end

function schedules.saveTick(queue, id, number, tick)
  write('HSET', queue.prefix .. KEY.schedules, schedules.getTickField(id, number), cmsgpack.pack(tick))
end

function schedules.isActive(state)
  return not state.paused and not state.sealed
end

-- A missed tick is a problem until a run that was created after it succeeds.
function schedules.recordMissedTicks(state, firstTime, lastTime)
  state.firstMissed = math.min(firstTime, state.missedAt and (state.firstMissed or state.lastMissed) or NEVER)
  state.lastMissed = math.max(lastTime, state.missedAt and state.lastMissed or 0)
  state.missedAt, state.mendedAfter = state.missedAt or now, state.ticks
end

-- An `after` schedule is due when its runs have ended. Until then it is polled, because deleting a queue ends its runs
-- without a notification.
function schedules.save(queue, state)
  local cache, delayMillis = getCache(queue), state.rules.after
  if delayMillis and not state.error then state.due = #state.runs > 0 and now + AFTER_SCHEDULE_POLL_MILLIS or state.cursor + delayMillis end
  cache.states[state.id], cache.changed[state.id] = state, state
end

-- Saves a state whose due time the leader may not know.
function schedules.saveAndNotify(queue, state)
  schedules.save(queue, state)
  queue.schedules.earliestDue = math.min(state.due, queue.schedules.earliestDue or NEVER)
end

local function getProblemStart(state)
  local time = math.min(
    state.errorAt or NEVER, state.missedAt or NEVER, state.skippingAt or NEVER,
    state.owed and state.rules.expect and state.owed + state.rules.expect or NEVER)
  return time < NEVER and time or nil
end

function schedules.flush(queue)
  local cache, ticksKey, removedMembers = getCache(queue), queue.prefix .. KEY.ticks, {}
  local function updateScore(member, previousScore, score)
    if score and score ~= previousScore then write('ZADD', ticksKey, string.format('%d', score), member) end
    if previousScore and not score then removedMembers[#removedMembers + 1] = member end
    return score
  end
  for id, state in pairs(cache.changed) do
    local active = schedules.isActive(state)
    local problemStart = active and getProblemStart(state)
    state.dueScore = updateScore(id, state.dueScore, active and state.due or nil)
    state.troubleScore = updateScore('!' .. id, state.troubleScore, problemStart and -problemStart or nil)
    state.barrierScore = updateScore('>' .. id, state.barrierScore, state.blockers and -NEVER or nil)
    write('HSET', queue.prefix .. KEY.schedules, id, cmsgpack.pack(state))
  end
  for _, member in ipairs(removedMembers) do write('ZREM', ticksKey, member) end
  commands.flush()
  if cache.earliestDue then call.publish('schedules', string.format('%d ', cache.earliestDue) .. queue.name) end
end

return schedules
