-- Redis stores a small hash or sorted set as a listpack, in which every lookup is a scan, and converts it for good when it
-- gets a long member. With many queues, each queue's keys would otherwise stay listpacks of hundreds of members.
local run = require('commands').run

local encodings = {}
local LONG_MEMBER = '-----------------------------------------------------------------'

-- Whether adding to a total passes the 16th job, or a multiple of 1,024 after it, when keys that were emptied meanwhile are
-- listpacks again.
function encodings.isConversionDue(total, addedCount)
  return (total - 16) % 1024 + addedCount >= 1024
end

function encodings.convertHash(key)
  run('HSET', key, LONG_MEMBER, '')
  run('HDEL', key, LONG_MEMBER)
end

function encodings.convertSortedSet(key)
  run('ZADD', key, '0', LONG_MEMBER)
  run('ZREM', key, LONG_MEMBER)
end

return encodings
