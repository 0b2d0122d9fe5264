-- Sets a field of one of a queue's hashes, or with no value, removes it. Request: key, field, value.
local call = require('call')

if call.request.value then
  redis.call('HSET', require('keys')[call.request.key], call.request.field, call.request.value)
else
  redis.call('HDEL', require('keys')[call.request.key], call.request.field)
end
return call.respond({})
