-- Idempotency keys. A key's value is the job's id, the digest of its content or false, the key's expiry time, and, if it
-- differs, the digest that the format 1 release computes for that content.
local now = require('call').now
local write = require('commands').write

local idempotency = {}

-- A keyed digest starts with its encryption key's fingerprint, and only a client that has that key can compare it.
local function hasOtherContent(storedDigest, job)
  if not (storedDigest and job.contentDigest) or storedDigest == job.contentDigest then return false end
  local equalDigests, fingerprint = job.equalDigests or '', string.match(storedDigest, '^%x+:')
  return not string.find(equalDigests, storedDigest, 1, true) and (not fingerprint or string.find(equalDigests, fingerprint, 1, true))
end

-- Returns the id that an unexpired key maps to, and whether that job had content other than that of `job`, which is
-- {contentDigest, equalDigests}.
function idempotency.findJobId(packed, job)
  if not packed then return nil end
  local id, storedDigest, expires, format1Digest =  cmsgpack.unpack(packed)
  if expires <= now then return nil end
  return id, hasOtherContent(storedDigest, job) and (not format1Digest or hasOtherContent(format1Digest, job))
end

-- Stores a key or a forwarded job's marker until `expires`.
function idempotency.storeKey(queue, key, value, expires)
  write('HSET', queue.prefix .. KEY.idempotencyKeys, key, value)
  write('ZADD', queue.prefix .. KEY.idempotencyExpiry, string.format('%d', expires), key)
end

return idempotency
