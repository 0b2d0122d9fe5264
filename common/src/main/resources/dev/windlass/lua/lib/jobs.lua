-- A job's status: everything about it that changes. docs/store.md lists the fields. A fast-path job has no status from its
-- enqueue to its success, and is waiting unless `running` lists it.
local claimToken = require('claim_token')
local commands = require('commands')
local indexEntry = require('index_entry')
local records = require('records')

local jobs = {}
local run, write, getJobId = commands.run, commands.write, indexEntry.getJobId
local FINISHED = {succeeded = true, dead = true, cancelled = true}

local function getCache(queue)
  queue.jobs = queue.jobs or {}
  return queue.jobs
end

-- Of a job with a corrupt status, only the state of its index and its group permit are known.
local function decodeStatus(queue, id, packed, assumedState)
  local decoded, job = pcall(cmsgpack.unpack, packed)
  if decoded and type(job) == 'table' and (queue.counts[job.state] or FINISHED[job.state]) then return job end
  local group = run('HGET', queue.prefix .. KEY.groups, id) or nil
  return {state = assumedState, corrupt = true, group = group, holds = group and true}
end

-- `queue.recordSizes` may have the sizes of running jobs' records, which spares reading their packs.
local function inferStatus(queue, id, indexState, mark)
  local knownSize = mark and queue.recordSizes and queue.recordSizes[id]
  if knownSize then return {state = 'waiting', entry = id, size = knownSize, packed = records.mayBePacked(id) or nil} end
  local packed = records.getPacked(queue, id)
  local size = packed and math.max(#packed, 1) or run('HSTRLEN', queue.prefix .. KEY.records, id)
  return (size > 0 or indexState or mark) and {state = indexState or 'waiting', entry = id, size = size, packed = packed and true} or false
end

-- Reads the jobs that this call has not read yet. `indexState` is the state of the index that listed them, if any.
function jobs.load(queue, ids, indexState)
  local cache, missingIds, missingCount = getCache(queue), {}, 0
  for i = 1, #ids do
    if cache[ids[i]] == nil then
      missingCount = missingCount + 1
      missingIds[missingCount] = ids[i]
    end
  end
  if missingCount == 0 then return cache end
  local statuses = run('HMGET', queue.prefix .. KEY.status, unpack(missingIds))
  local marks = (not indexState or indexState == 'running') and run('HMGET', queue.prefix .. KEY.running, unpack(missingIds)) or {}
  for i = 1, missingCount do
    local id, mark = missingIds[i], marks[i]
    local job = statuses[i] and decodeStatus(queue, id, statuses[i], indexState or 'waiting') or inferStatus(queue, id, indexState, mark)
    if job then
      job.id = id
      if mark then job.state, job.token, job.holds = 'running', claimToken.fromMark(mark), job.group and true end
    end
    cache[id] = job
  end
  return cache
end

-- Returns the job, or false if there is none.
function jobs.get(queue, id)
  local job = getCache(queue)[id]
  if job == nil then return jobs.load(queue, {id})[id] end
  return job
end

-- Returns the jobs of ids or index entries, in order.
function jobs.getAll(queue, entries, indexState)
  local found = {}
  for i = 1, #entries do found[i] = getJobId(entries[i]) end
  local cache = jobs.load(queue, found, indexState)
  for i = 1, #found do found[i] = cache[found[i]] end
  return found
end

function jobs.save(queue, job)
  -- A running job may yet succeed, so its pack is split only if it leaves `running` in another way.
  if job.corrupt or (job.packed and not job.token and job.state ~= 'succeeded') then records.splitPack(queue, job.id) end
  if job.packed and not job.token then job.packed = nil end
  queue.changedJobs = queue.changedJobs or {}
  getCache(queue)[job.id], queue.changedJobs[job.id] = job, job
  if job.token then write('HSET', queue.prefix .. KEY.running, job.id, claimToken.formatChangedMark(job)) end
end

-- Changes a job's state and the queue's counts. The fast paths update the counts themselves.
function jobs.setState(queue, job, state)
  local counts = queue.counts
  if counts[job.state] then counts[job.state] = counts[job.state] - 1 end
  if counts[state] then counts[state] = counts[state] + 1 end
  job.state = state
end

function jobs.saveInState(queue, job, state)
  jobs.setState(queue, job, state)
  jobs.save(queue, job)
end

-- Whether the job looks like a waiting fast-path job. If an index lists it by more than its id, its status is missing.
function jobs.hasNoStatus(job)
  return job.entry == job.id and not job.token
end

function jobs.isLoaded(queue, id)
  return getCache(queue)[id] ~= nil
end

-- Records that the job has been deleted, so that this call neither reads nor saves it again.
function jobs.evict(queue, id)
  getCache(queue)[id] = false
  if queue.changedJobs then queue.changedJobs[id] = nil end
end

function jobs.hasStarted(job)
  return job.state == 'running' or job.noteBytes ~= nil
end

function jobs.isFinished(job)
  return FINISHED[job.state] or false
end

function jobs.isAtMostOnce(queue, job)
  return (job.maxAttempts or queue.rules.maxAttempts) == 1
end

-- Returns the job that holds a unique key, or nil. A job with a corrupt status cannot release its key, so it has lost the key.
function jobs.findByUniqueKey(queue, uniqueKey)
  local id = run('HGET', queue.prefix .. KEY.uniqueKeys, uniqueKey)
  local job = id and jobs.get(queue, id)
  return job and job.unique == uniqueKey and job or nil
end

function jobs.findSuccessor(queue, job)
  local successor = job.successor and jobs.get(queue, job.successor)
  return successor and successor.behind and successor or nil
end

function jobs.flush(queue)
  local key = queue.prefix .. KEY.status
  for id, job in pairs(queue.changedJobs) do
    job.id = nil
    if job.token then job.token = nil end
    write('HSET', key, id, cmsgpack.pack(job))
  end
end

return jobs
