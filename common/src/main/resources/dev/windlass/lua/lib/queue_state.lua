-- Loads and saves a queue's `meta`. The table that `open` returns is the first argument of every function that reads or
-- changes the queue, and holds what each module has cached or changed in this call.
-- Stored names in `meta`: alarm is the time of the next maintenance; tidyAt is the time of the next cleanup, and untidy
-- says that a cleanup is unfinished; list has the live entries, tombstones (gone) and head index of the waiting list.
local call = require('call')
local commands = require('commands')
local defaultRules = require('default_rules')
local metaEncoding = require('meta_encoding')

local queueState = {}

-- meta_encoding.lua lists the fields of counts, totals, history and list too.
function queueState.newMeta()
  return {
    format = 1,
    counts = {scheduled = 0, waiting = 0, running = 0, retrying = 0, dead = 0, suspended = 0},
    totals = {enqueued = 0, succeeded = 0, failedAttempts = 0, cancelled = 0},
    history = {jobs = 0, bytes = 0, dropped = 0},
    list = {live = 0, gone = 0, head = 0},
    sequence = 0,
  }
end

-- Decodes the settings that scripts enforce.
function queueState.decodeRules(packed)
  return setmetatable(packed and cmsgpack.unpack(packed) or {}, {__index = defaultRules})
end

function queueState.open(name)
  local prefix = call.namespace .. ':{' .. name .. '}:'
  local stored = redis.call('HMGET', prefix .. KEY.meta, 'queue', 'rules')
  local meta = stored[1] and metaEncoding.decode(stored[1]) or queueState.newMeta()
  if meta.format > FORMAT then call.reject('FORMAT ' .. meta.format) end
  return {
    name = name, prefix = prefix, exists = stored[1] ~= false, meta = meta, counts = meta.counts, totals = meta.totals,
    rules = stored[2] and queueState.decodeRules(stored[2]) or defaultRules,
    -- Listing the fields that most calls set spares the table a rehash.
    maintenanceAdvanced = false, leases = false, historyEntry = false, packs = false,
  }
end

-- A long value makes Redis store a hash as a hash table from the start, which is much faster for batches than a listpack.
function queueState.padHash(key)
  redis.call('HSET', key, '', string.rep('-', 65))
end

function queueState.create(queue)
  for _, suffix in ipairs({KEY.records, KEY.status, KEY.running}) do queueState.padHash(queue.prefix .. suffix) end
end

-- Until when an enqueue of fast-path jobs has no limit to check, nobody to notify and no maintenance or cleanup to run.
local function getAppendUntil(queue)
  local meta = queue.meta
  if meta.hasIdle or queue.rules.maxWaiting or queue.rules.deadline or not (meta.listed and meta.served) then return 0 end
  return math.min(meta.alarm or NEVER, meta.tidyAt or 0)
end

function queueState.save(queue)
  if call.encrypted then queueState.requireFormat(queue, 2) end
  commands.flush()
  local packed = metaEncoding.encode(queue.meta, getAppendUntil(queue), queue.rules.idempotencyWindow)
  redis.call('HSET', queue.prefix .. KEY.meta, 'queue', packed)
end

-- Makes releases that know only older formats reject this queue. Call it when storing what they would misread.
function queueState.requireFormat(queue, format)
  if queue.meta.format < format then queue.meta.format = format end
end

function queueState.nextSequence(queue)
  queue.meta.sequence = queue.meta.sequence + 1
  return queue.meta.sequence
end

-- Records that maintenance has work at `time`. Calls before the earliest such time skip maintenance.
function queueState.scheduleMaintenance(queue, time)
  if time < (queue.meta.alarm or NEVER) then queue.meta.alarm, queue.maintenanceAdvanced = time, true end
end

-- Marks the queue as registered in the namespace. Returns true if the caller has yet to register it.
function queueState.markRegistered(queue)
  local unregistered = not queue.meta.listed
  queue.meta.listed = true
  return unregistered
end

return queueState
