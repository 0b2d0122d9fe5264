-- The current script call. ARGV[1] is its envelope and ARGV[2] its request, both MessagePack.
-- Envelope: namespace; scope, a queue name or '@'; now, from a test clock; cluster; encrypted, if the client has
--   encryption keys; outOfMemory, if Redis rejected the call at
--   maxmemory and this is the allow-oom retry; and for a write sender, number and deadline (see request_dedup.lua).
-- Lua hashes every byte of each string that it creates, so payloads travel outside the MessagePack, as attachments: a
-- request's are the remaining ARGV, and a response's follow it in an array.
local call = cmsgpack.unpack(ARGV[1])
call.request = cmsgpack.unpack(ARGV[2])

if call.now then
  call.micros = call.now * 1000
else
  local time = redis.call('TIME')
  call.micros = time[1] * 1000000 + time[2]
  call.now = math.floor(call.micros / 1000)
end

local attachments = nil

-- Appends a list of strings or false to the response's attachments, and returns the index, from 0, of the first.
function call.attach(values)
  attachments = attachments or {false, count = 0}
  local first = attachments.count
  attachments[#attachments + 1], attachments.count = values, first + #values
  return first
end

function call.respond(response)
  response.micros, response.outboxes = call.micros, call.outboxes
  if not attachments then return cmsgpack.pack(response) end
  attachments[1] = cmsgpack.pack(response)
  return attachments
end

-- Ends the script with an error. `message` starts with a code that RedisCallException knows. Call it before any write.
function call.reject(message)
  error({err = message})
end

function call.checkDeadline()
  if call.now > call.deadline then call.reject('LATE the call reached Redis after its deadline') end
end

function call.checkMemory()
  if call.outOfMemory then call.reject('OOM Redis has reached its maxmemory') end
end

-- Returns the number of subscribers on this node. A notification is only a hint, so an ACL error is ignored.
function call.publish(channel, message)
  return tonumber(redis.pcall('PUBLISH', call.namespace .. ':' .. channel, message)) or 0
end

-- The time after a delay of `millis`, rounded up so that the delay is never short.
function call.getTimeAfter(millis)
  return millis > 0 and math.ceil(call.micros / 1000) + millis or call.now
end

return call
