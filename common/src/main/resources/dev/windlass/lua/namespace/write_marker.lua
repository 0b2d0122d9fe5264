-- Writes or removes an expiring marker, and deletes expired ones. It runs when Redis is out of memory.
-- Request: key; value and ttlMillis, or neither to remove the marker; ifAbsent, to keep an unexpired marker.
-- Response: existing, the value that ifAbsent kept.
-- Writes: markers, markerExpiry.
-- Retry: returns the first response.
local call = require('call')
local keys = require('keys')

local request = call.request
return require('request_dedup').applyOnce(function()
  require('expiry').deleteExpiredFields(keys.markers, keys.markerExpiry, BATCH_SIZE)
  if request.ifAbsent and tonumber(redis.call('ZSCORE', keys.markerExpiry, request.key) or 0) > call.now then
    return {existing = redis.call('HGET', keys.markers, request.key)}
  end
  if request.value then
    redis.call('HSET', keys.markers, request.key, request.value)
    redis.call('ZADD', keys.markerExpiry, string.format('%d', call.now + request.ttlMillis), request.key)
  else
    redis.call('HDEL', keys.markers, request.key)
    redis.call('ZREM', keys.markerExpiry, request.key)
  end
  return {}
end)
