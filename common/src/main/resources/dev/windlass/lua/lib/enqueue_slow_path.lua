-- Enqueues jobs one by one, applying their keys and options and the queue's limits. job/enqueue.lua describes the request.
local call = require('call')
local commands = require('commands')
local idempotency = require('idempotency')
local jobInsertion = require('job_insertion')
local jobs = require('jobs')
local queueLimits = require('queue_limits')

local enqueueSlowPath = {}
local write = commands.write
-- A forwarded job's marker lasts until expire_dedup_markers.lua shortens it.
local MARKER_MILLIS = 3650 * 86400 * 1000
local NO_OPTIONS = {}

local function readRecords(request)
  local records = {}
  for i = request.firstField, request.lastField, request.packed and 4 or 2 do
    local value = ARGV[i + 1]
    for _, record in ipairs(request.packed and cmsgpack.unpack(value) or {value}) do records[#records + 1] = record end
  end
  return records
end

-- The fast path's request has its keys in lists of their own.
local function getOptions(request)
  local options = request.options or {}
  for i, key in ipairs(request.keys or NO_OPTIONS) do options[i] = {key = key, contentDigest = request.contentDigests[i]} end
  return options
end

local function readStoredKeys(queue, options)
  local keys, storedKeys = {}, {}
  for _, jobOptions in ipairs(options) do
    keys[#keys + 1] = jobOptions and jobOptions.key or nil
    keys[#keys + 1] = jobOptions and jobOptions.marker or nil
  end
  if #keys == 0 then return storedKeys end
  for i, packed in ipairs(commands.run('HMGET', queue.prefix .. KEY.idempotencyKeys, unpack(keys))) do storedKeys[keys[i]] = packed end
  return storedKeys
end

local function storeKey(queue, storedKeys, key, value, expires)
  storedKeys[key] = value
  idempotency.storeKey(queue, key, value, expires)
end

local function describeDuplicate(queue, id)
  local job = jobs.get(queue, id)
  return {id = id, state = job and job.state or nil, duplicate = true}
end

local function addByUniqueKey(queue, id, record, status)
  local holder = status and status.unique and jobs.findByUniqueKey(queue, status.unique)
  if holder then
    if not status.replace then return describeDuplicate(queue, holder.id) end
    -- The newest payload must run last, even after a holder that was requeued unstarted.
    local unstarted = jobs.findSuccessor(queue, holder) or not jobs.hasStarted(holder) and holder
    if unstarted then
      jobInsertion.replaceJob(queue, unstarted, record, status)
      return describeDuplicate(queue, unstarted.id)
    end
  end
  if queueLimits.getCapacity(queue) <= 0 then return {rejection = 'full'} end
  if holder then
    holder.successor, status.behind = id, true
    jobs.save(queue, holder)
  elseif status and status.unique then
    write('HSET', queue.prefix .. KEY.uniqueKeys, status.unique, id)
  end
  jobInsertion.addJob(queue, id, record, status)
  return holder and {id = id, state = 'scheduled'} or nil
end

local function addByIdempotencyKey(queue, id, record, options, storedKeys)
  if queue.rules.groupOrdered and options.status and options.status.priority then return {rejection = 'priority'} end
  local firstId, reused = idempotency.findJobId(options.key and storedKeys[options.key], options)
  if reused then return {rejection = 'key-reused', id = firstId} end
  if firstId then return describeDuplicate(queue, firstId) end
  local exception = addByUniqueKey(queue, id, record, options.status)
  if options.key and not (exception and exception.rejection) then
    local expires = call.now + math.max(queue.rules.idempotencyWindow, options.minKeyMillis or 0)
    local value = cmsgpack.pack(exception and exception.id or id, options.contentDigest or false, expires)
    storeKey(queue, storedKeys, options.key, options.format1Digest and value .. cmsgpack.pack(options.format1Digest) or value, expires)
  end
  return exception
end

-- A job that is forwarded from an outbox has a marker, apart from any idempotency key of its own.
local function addByMarker(queue, id, record, options, storedKeys)
  local marker = options.marker
  if marker and storedKeys[marker] then return describeDuplicate(queue, storedKeys[marker]) end
  local exception = addByIdempotencyKey(queue, id, record, options, storedKeys)
  if marker and not (exception and exception.rejection) then
    storeKey(queue, storedKeys, marker, exception and exception.id or id, call.now + MARKER_MILLIS)
  end
  return exception
end

-- Returns an exception for each job that was not simply added, or nil if there is none.
function enqueueSlowPath.addJobs(queue, request)
  local records, options, exceptions, first = request.records or readRecords(request), getOptions(request), {}, 1
  local storedKeys = readStoredKeys(queue, options)
  for _, size in ipairs(request.partSizes or {#request.ids}) do
    for i = first, first + size - 1 do
      local exception = addByMarker(queue, request.ids[i], records[i], options[i] or NO_OPTIONS, storedKeys)
      if exception then
        exception.index = i - 1
        exceptions[#exceptions + 1] = exception
        if exception.rejection then break end
      end
    end
    first = first + size
  end
  return exceptions[1] and exceptions
end

return enqueueSlowPath
