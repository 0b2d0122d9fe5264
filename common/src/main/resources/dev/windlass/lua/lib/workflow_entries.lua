-- A job's workflow entries, in the hash `attemptData`: "id:wKEY" is an entry, "id:vKEY" its value if that is large, and
-- "id:pKEY0", "id:pKEY1"... the states of a batch's children. The status has sets of keys, each as one string:
--   workflow         every entry, in order of creation        batches          the entries with pages or held jobs
--   children         attached entries that are incomplete     deadChildren     attached entries that have a dead child
--   compensations    those that have not run, oldest first    waits, notified  see suspension.lua
local commands = require('commands')
local jobs = require('jobs')
local limits = require('workflow_limits')

local entries = {}
local run, write = commands.run, commands.write
local STATUS_FIELDS = {
  'workflow', 'batches', 'children', 'deadChildren', 'compensations', 'compensated', 'notified', 'signalBacklog', 'workflowBytes', 'hasLargeValues',
}
local KEY_LENGTH, ESTIMATED_ENTRY_BYTES, MAX_INLINE_VALUE_BYTES = 12, 100, 1024

function entries.hasKey(keys, key)
  return keys and string.find(keys, key, 1, true)
end

-- Returns the set with or without the key, and nil for an empty set.
function entries.withKey(keys, key, included)
  local offset = entries.hasKey(keys, key)
  if included then return offset and keys or (keys or '') .. key end
  if not offset then return keys end
  return #keys > KEY_LENGTH and string.sub(keys, 1, offset - 1) .. string.sub(keys, offset + KEY_LENGTH) or nil
end

function entries.listKeys(keys)
  local list = {}
  for offset = 1, #(keys or ''), KEY_LENGTH do list[#list + 1] = string.sub(keys, offset, offset + KEY_LENGTH - 1) end
  return list
end

function entries.count(job)
  return #(job.workflow or '') / KEY_LENGTH
end

local function getCache(queue)
  queue.workflowEntries = queue.workflowEntries or {decoded = {}, changed = {}, pages = {}}
  return queue.workflowEntries
end

-- Reads the entry `keys[i]` of each job `ids[i]`, unless this call has. A corrupt entry is read as false.
function entries.load(queue, ids, keys)
  local decoded, fields = getCache(queue).decoded, {}
  for i, id in ipairs(ids) do
    local field = id .. ':w' .. keys[i]
    if decoded[field] == nil then fields[#fields + 1], decoded[field] = field, false end
  end
  for i, packed in ipairs(fields[1] and run('HMGET', queue.prefix .. KEY.attemptData, unpack(fields)) or fields) do
    local succeeded, entry = pcall(cmsgpack.unpack, packed)
    decoded[fields[i]] = succeeded and type(entry) == 'table' and entry
  end
end

function entries.find(queue, job, key)
  local decoded, field = getCache(queue).decoded, job.id .. ':w' .. key
  if decoded[field] == nil and entries.hasKey(job.workflow, key) then entries.load(queue, {job.id}, {key}) end
  return decoded[field] or false
end

function entries.save(queue, job, key, entry)
  local cache, field = getCache(queue), job.id .. ':w' .. key
  cache.decoded[field], cache.changed[field] = entry, entry
  jobs.save(queue, job)
end

function entries.add(queue, job, key, entry)
  if not entries.hasKey(job.workflow, key) then
    job.workflow, job.noteBytes = (job.workflow or '') .. key, (job.noteBytes or 0) + ESTIMATED_ENTRY_BYTES
    require('queue_state').requireFormat(queue, 2)
  end
  entries.save(queue, job, key, entry)
end

function entries.canStoreValue(job, value)
  return (job.workflowBytes or 0) + #value <= limits.MAX_VALUE_BYTES
end

-- A large value has a field of its own, so that reading an entry stays cheap. The caller saves the entry.
function entries.setValue(queue, job, key, entry, value)
  job.workflowBytes, job.noteBytes = (job.workflowBytes or 0) + #value, job.noteBytes + #value
  if #value <= MAX_INLINE_VALUE_BYTES then
    entry.value = value
  else
    entry.hasLargeValue, job.hasLargeValues = true, true
    write('HSET', queue.prefix .. KEY.attemptData, job.id .. ':v' .. key, value)
  end
end

function entries.getValue(queue, job, key, entry)
  return entry.value or entry.hasLargeValue and run('HGET', queue.prefix .. KEY.attemptData, job.id .. ':v' .. key) or nil
end

function entries.getPageField(job, key, page)
  return string.format('%s:p%s%d', job.id, key, page)
end

-- Deletes the job's entries, and every status field that describes them.
function entries.deleteAll(queue, job)
  local cache, hashKey = getCache(queue), queue.prefix .. KEY.attemptData
  for _, key in ipairs(entries.listKeys(job.batches)) do
    local entry = entries.find(queue, job, key) or {total = 0}
    if entry.heldParts then require('outbox').discardHeld(queue, entry.prefix, entry.heldParts) end
    for page = 0, entry.total / limits.PAGE_SIZE do
      local field = entries.getPageField(job, key, page)
      cache.pages[field] = nil
      write('HDEL', hashKey, field)
    end
  end
  for _, key in ipairs(entries.listKeys(job.workflow)) do
    local field = job.id .. ':w' .. key
    cache.decoded[field], cache.changed[field] = false, nil
    write('HDEL', hashKey, field, job.hasLargeValues and job.id .. ':v' .. key or nil)
  end
  for _, name in ipairs(STATUS_FIELDS) do job[name] = nil end
end

-- Keeps the signals and the held jobs of a job whose status is replaced.
function entries.copyStatusFields(job, newStatus)
  for _, name in ipairs(STATUS_FIELDS) do newStatus[name] = job[name] end
  newStatus.noteBytes = job.noteBytes
end

function entries.flush(queue)
  local hashKey = queue.prefix .. KEY.attemptData
  for field, entry in pairs(queue.workflowEntries.changed) do write('HSET', hashKey, field, cmsgpack.pack(entry)) end
  for field, page in pairs(queue.workflowEntries.pages) do write('HSET', hashKey, field, string.char(unpack(page))) end
end

return entries
