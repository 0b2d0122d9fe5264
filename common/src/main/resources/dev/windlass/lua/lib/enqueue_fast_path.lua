-- Enqueues jobs that need no status, in a fixed number of commands. job/enqueue.lua describes the request.
local call = require('call')
local encodings = require('encodings')
local metaEncoding = require('meta_encoding')
local run = require('commands').run

local enqueueFastPath = {}

-- The usual single key needs no tables.
local function tryAddKey(hashKey, expiryKey, request, expires)
  local key = request.keys[1]
  if run('HEXISTS', hashKey, key) == 1 then return false end
  run('HSET', hashKey, key, cmsgpack.pack(request.ids[1], request.contentDigests[1], expires))
  run('ZADD', expiryKey, string.format('%d', expires), key)
  return true
end

-- The client has checked that the keys differ from one another.
local function tryAddKeys(hashKey, expiryKey, request, expires)
  local keys, ids, digests = request.keys, request.ids, request.contentDigests
  local stored = run('HMGET', hashKey, unpack(keys))
  for i = 1, #keys do
    if stored[i] then return false end
  end
  local score, fields, scores = string.format('%d', expires), {false, false, false, false}, {false, false, false, false}
  for i = 1, #keys do
    local key = keys[i]
    fields[2 * i - 1], fields[2 * i] = key, cmsgpack.pack(ids[i], digests[i], expires)
    scores[2 * i - 1], scores[2 * i] = score, key
  end
  run('HSET', hashKey, unpack(fields))
  run('ZADD', expiryKey, unpack(scores))
  return true
end

-- Returns false, having written nothing, if an idempotency key is already known.
local function tryStoreJobs(prefix, request, keyWindow, enqueuedTotal)
  if request.keys then
    local hashKey, expiryKey = prefix .. KEY.idempotencyKeys, prefix .. KEY.idempotencyExpiry
    if not (request.keys[2] and tryAddKeys or tryAddKey)(hashKey, expiryKey, request, call.now + keyWindow) then return false end
    if encodings.isConversionDue(enqueuedTotal, #request.keys) then
      encodings.convertHash(hashKey)
      encodings.convertSortedSet(expiryKey)
    end
  end
  run('HSET', prefix .. KEY.records, unpack(ARGV, request.firstField, request.lastField))
  run('RPUSH', prefix .. KEY.waiting, unpack(request.ids))
  return true
end

-- Adds the jobs without opening the queue. Returns false, having written nothing, if the queue has other work to do.
function enqueueFastPath.tryAppendJobs(request)
  if request.options then return false end
  local prefix = call.namespace .. ':{' .. request.queue .. '}:'
  local metaKey = prefix .. KEY.meta
  local packed = redis.call('HGET', metaKey, 'queue') or ''
  local appendUntil, keyWindow, format = metaEncoding.readHeader(packed)
  if call.now >= (appendUntil or 0) or format > FORMAT or (call.encrypted and format < 2) then return false end
  local changed, enqueuedTotal = metaEncoding.addWaitingJobs(packed, #request.ids)
  if not tryStoreJobs(prefix, request, keyWindow, enqueuedTotal) then return false end
  redis.call('HSET', metaKey, 'queue', changed)
  return true
end

-- Adds the jobs to an open queue. Returns false, having written nothing, if the request needs the slow path.
function enqueueFastPath.tryAddJobs(queue, request)
  local rules, counts, totals, list, jobCount = queue.rules, queue.counts, queue.totals, queue.meta.list, #request.ids
  if request.options or rules.maxWaiting or rules.deadline then return false end
  if not tryStoreJobs(queue.prefix, request, rules.idempotencyWindow, totals.enqueued) then return false end
  counts.waiting, totals.enqueued, list.live = counts.waiting + jobCount, totals.enqueued + jobCount, list.live + jobCount
  return true
end

return enqueueFastPath
