-- Reports what enqueueing a batch would encounter, so that it can be rejected before any of it is stored. Read-only.
-- Request: queues, each with the name of its `queue` and keys, a list of {key, contentDigest, equalDigests}.
-- Response: queues, each with keyStates, for each key 'new', 'duplicate' or 'key-reused'; ordered; maxWaiting, and the
--   remaining capacity.
local call = require('call')

local function getKeyStates(queue, entries)
  local keys, keyStates = {}, {}
  for i, entry in ipairs(entries) do keys[i] = entry.key end
  for i, packed in ipairs(redis.call('HMGET', queue.prefix .. KEY.idempotencyKeys, unpack(keys))) do
    local id, reused = require('idempotency').findJobId(packed, entries[i])
    keyStates[i] = reused and 'key-reused' or id and 'duplicate' or 'new'
  end
  return keyStates
end

local function validate(request)
  local queue = require('queue_state').open(request.queue)
  local rules = queue.rules
  return {
    keyStates = request.keys[1] and getKeyStates(queue, request.keys), ordered = rules.groupOrdered, maxWaiting = rules.maxWaiting,
    capacity = rules.maxWaiting and require('queue_limits').getCapacity(queue),
  }
end

return call.respond({queues = require('multi_queue').readEach(validate)})
