-- Makes a write safe to retry. A sender has one call in flight and numbers its calls, so only the outcome of its latest
-- call is cached, and only until that call's deadline, after which the call is rejected. The cache is in the call's scope.
local call = require('call')

local requestDedup = {}
local prefix = call.namespace .. ':{' .. call.scope .. '}:'

-- Returns the outcome of this call if it has been applied. Rejects a call that must not be applied any more.
function requestDedup.findOutcome()
  local packed = redis.call('HGET', prefix .. KEY.outcomes, call.sender)
  if packed then
    local offset, number = cmsgpack.unpack_one(packed)
    if number == call.number then return select(2, cmsgpack.unpack_one(packed, offset)) end
    if number > call.number then call.reject('STALE a later call of this sender has been applied') end
  end
  call.checkDeadline()
end

-- For a call that adds data: when Redis is out of memory, only the retry of an applied call may proceed.
function requestDedup.checkMemory()
  if call.outOfMemory and not requestDedup.findOutcome() then call.checkMemory() end
end

-- A retry saves its outcome again, so that WAIT has a write on this connection to confirm.
function requestDedup.saveOutcome(outcome)
  local hashKey, expiryKey = prefix .. KEY.outcomes, prefix .. KEY.outcomeExpiry
  local isNewSender = redis.call('HSET', hashKey, call.sender, cmsgpack.pack(call.number, outcome)) == 1
  redis.call('ZADD', expiryKey, string.format('%d', call.deadline + 1), call.sender)
  if isNewSender then require('expiry').deleteExpiredFields(hashKey, expiryKey, BATCH_SIZE) end
end

-- Applies a change to keys outside a queue's state once, and responds with its outcome.
function requestDedup.applyOnce(apply)
  local outcome = requestDedup.findOutcome() or apply()
  requestDedup.saveOutcome(outcome)
  return call.respond(outcome)
end

return requestDedup
