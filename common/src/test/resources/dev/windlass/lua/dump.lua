-- All that a queue's keys hold, by name. A hash is field, value, field, value... Keys that do not exist are left out.
local call = require('call')

local READS = {hash = {'HGETALL'}, set = {'SMEMBERS'}, list = {'LRANGE', 0, -1}, zset = {'ZRANGE', 0, -1}}
local keys = {}
for name, key in pairs(require('keys')) do
  local read = READS[redis.call('TYPE', key).ok]
  if read then keys[name] = redis.call(read[1], key, unpack(read, 2)) end
end
return call.respond({keys = keys})
