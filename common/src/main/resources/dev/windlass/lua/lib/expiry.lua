-- Expiry for the fields of a hash, kept as scores in a sorted set.
local call = require('call')
local run = require('commands').run

local expiry = {}

-- Deletes up to `maxCount` expired fields. Returns whether there may be more.
function expiry.deleteExpiredFields(hashKey, expiryKey, maxCount)
  local fields = run('ZRANGEBYSCORE', expiryKey, '-inf', string.format('%d', call.now), 'LIMIT', '0', maxCount)
  if #fields > 0 then
    run('ZREM', expiryKey, unpack(fields))
    run('HDEL', hashKey, unpack(fields))
  end
  return #fields == maxCount
end

return expiry
