-- The circuit breakers of a queue and of its groups. A circuit opens after consecutive failed attempts. While it is open,
-- one job starts in each probe interval, and a failure uses no attempt and has no backoff, so every job is waiting when a
-- success closes the circuit.
-- A circuit is the field `circuit` of its owner, which is `meta` or a group: {jobIds} while closed, the jobs that have failed
-- since the last success; {openedAt, probeAt} while open; and always failedAt and lastJobId. `groupName` is nil for the queue's.
local call = require('call')
local commands = require('commands')

local circuitBreaker = {}
local now = call.now
-- A circuit with no failure for this long is deleted, so that a group with no jobs uses no memory.
local RETENTION_MILLIS = 24 * 3600 * 1000

local function getRule(queue, groupName)
  if groupName then return queue.rules.groupCircuitBreaker end
  return queue.rules.circuitBreaker
end

local function addToOpenCount(queue, difference)
  local count = (queue.meta.openCircuits or 0) + difference
  queue.meta.openCircuits = count > 0 and count or nil
end

function circuitBreaker.close(queue, owner, groupName)
  if groupName and owner.circuit and owner.circuit.openedAt then
    commands.write('ZREM', queue.prefix .. KEY.openCircuits, groupName)
    addToOpenCount(queue, -1)
    require('round_robin').notifyPermitReleased(queue, groupName)
  end
  owner.circuit = nil
end

-- Returns until when the owner's circuit is retained, or nil. Closes a circuit that has expired or whose rule was removed.
function circuitBreaker.refresh(queue, owner, groupName)
  local circuit = owner.circuit
  local expiresAt = circuit and getRule(queue, groupName) and math.max(circuit.failedAt, circuit.probeAt or 0) + RETENTION_MILLIS
  if expiresAt and expiresAt > now then return expiresAt end
  circuitBreaker.close(queue, owner, groupName)
end

-- Reduces the allowance that the owner's other limits leave, and returns it with the time at which it changes.
function circuitBreaker.limitAllowance(queue, owner, groupName, allowance, unblockedAt)
  local probeAt = circuitBreaker.refresh(queue, owner, groupName) and owner.circuit.probeAt
  if not probeAt then return allowance, unblockedAt end
  if probeAt <= now then return math.min(allowance, 1), unblockedAt end
  return 0, math.max(probeAt, unblockedAt or 0)
end

function circuitBreaker.recordStart(queue, owner, groupName)
  if circuitBreaker.refresh(queue, owner, groupName) and owner.circuit.openedAt then
    owner.circuit.probeAt = now + getRule(queue, groupName).probeMillis
  end
end

-- The group that has a circuit breaker, if the job's group is one.
local function findGroup(queue, groupName)
  local groups = groupName and queue.rules.groupCircuitBreaker and require('groups')
  return groups and not groups.isScheduleGroup(groupName) and groups.get(queue, groupName)
end

-- A call applies its successes before its failures, which would make the failures look consecutive. So a failure
-- does not count against an owner that is in `queue.succeededOwners`.
function circuitBreaker.recordSuccess(queue, groupName)
  local succeededOwners, group = queue.succeededOwners or {}, findGroup(queue, groupName)
  queue.succeededOwners, succeededOwners[queue.meta] = succeededOwners, true
  circuitBreaker.close(queue, queue.meta)
  if group then
    succeededOwners[group] = true
    circuitBreaker.close(queue, group, groupName)
  end
end

-- Ends the backoff of the jobs whose failures opened the circuit.
local function makeJobsWaiting(queue, ids)
  local stateIndexes = require('state_indexes')
  for _, job in ipairs(require('jobs').getAll(queue, ids)) do
    if job and job.state == 'retrying' then
      stateIndexes.remove(queue, job)
      job.due, job.failedInOutage = now, true
      stateIndexes.addWaiting(queue, job)
    end
  end
end

local function openCircuit(queue, circuit, groupName)
  if not commands.isWriteBudgetExhausted() then makeJobsWaiting(queue, circuit.jobIds) end
  circuit.jobIds, circuit.openedAt, circuit.probeAt = nil, now, now + getRule(queue, groupName).probeMillis
  if groupName then
    commands.write('ZADD', queue.prefix .. KEY.openCircuits, string.format('%d', now), groupName)
    addToOpenCount(queue, 1)
  end
end

-- Returns the owner's circuit if it is open after this failure.
local function addFailure(queue, owner, groupName, job)
  local circuit = circuitBreaker.refresh(queue, owner, groupName) and owner.circuit or {jobIds = {}}
  if not circuit.openedAt then
    -- A job that fails again after a recovery is itself at fault, and would otherwise reopen the circuit at each retry.
    if job.failedInOutage or (queue.succeededOwners and queue.succeededOwners[owner]) then return nil end
    table.insert(circuit.jobIds, job.id)
    if #circuit.jobIds >= getRule(queue, groupName).failures then openCircuit(queue, circuit, groupName) end
  end
  owner.circuit, circuit.failedAt, circuit.lastJobId = circuit, now, job.id
  -- A group is evicted only after the round-robin has reached it.
  if groupName then require('round_robin').offer(queue, groupName, 100) end
  return circuit.openedAt and circuit
end

-- Records a failure that another attempt may not repeat. Returns true if the failure must use no attempt.
function circuitBreaker.recordFailure(queue, job)
  local group = findGroup(queue, job.group)
  local circuit, rule = group and addFailure(queue, group, job.group, job), queue.rules.groupCircuitBreaker
  -- The probes of one group say nothing about the other groups.
  if not circuit and queue.rules.circuitBreaker then circuit, rule = addFailure(queue, queue.meta, nil, job), queue.rules.circuitBreaker end
  if not circuit then return false end
  job.failedInOutage = true
  return now < circuit.openedAt + rule.maxOutageMillis and not require('jobs').isAtMostOnce(queue, job)
end

return circuitBreaker
