-- The changes that the passing of time makes to a queue. Each step handles one batch, and schedules the rest.
local call = require('call')
local commands = require('commands')
local indexEntry = require('index_entry')
local scheduleMaintenance = require('queue_state').scheduleMaintenance

local maintenance = {}
local run, now = commands.run, call.now
-- The length of an entry with a dash: see state_indexes.lua.
local DROPS_STATUS_ENTRY_LENGTH = 12 + 12 + 1 + ID_LENGTH

-- Returns the first entries that fit one call, and those of them whose status must be read.
local function limitEntries(entries)
  local entriesWithStatus = {}
  for i, entry in ipairs(entries) do
    if #entriesWithStatus == SLOW_BATCH_SIZE then return {unpack(entries, 1, i - 1)}, entriesWithStatus end
    if #entry ~= DROPS_STATUS_ENTRY_LENGTH then entriesWithStatus[#entriesWithStatus + 1] = entry end
  end
  return entries, entriesWithStatus
end

local function promoteEntries(queue, state, entries, entriesWithStatus)
  local jobs, stateIndexes = require('jobs'), require('state_indexes')
  jobs.getAll(queue, entriesWithStatus, state)
  local statusKey = queue.prefix .. KEY.status
  for _, entry in ipairs(entries) do
    local id = indexEntry.getJobId(entry)
    if #entry == DROPS_STATUS_ENTRY_LENGTH then
      commands.write('HDEL', statusKey, id)
      queue.counts[state] = queue.counts[state] - 1
      stateIndexes.addFastPathJob(queue, id)
    else
      local job = jobs.get(queue, id)
      if job.behind then stateIndexes.addByDueTime(queue, job, state) else stateIndexes.addWaiting(queue, job) end
    end
  end
end

local function promoteDueJobs(queue, state)
  if queue.counts[state] == 0 then return end
  local key = queue.prefix .. state
  local entries, entriesWithStatus = limitEntries(run('ZRANGEBYLEX', key, '-', '(' .. indexEntry.formatNumber(now + 1), 'LIMIT', '0', BATCH_SIZE))
  if #entries > 0 then
    run('ZREMRANGEBYRANK', key, '0', #entries - 1)
    promoteEntries(queue, state, entries, entriesWithStatus)
  end
  local first = run('ZRANGE', key, '0', '0')[1]
  if first then scheduleMaintenance(queue, tonumber(string.sub(first, 1, 12), 16)) end
end

local function expireJobs(queue)
  local key = queue.prefix .. KEY.expiring
  local ids = run('ZRANGEBYSCORE', key, '-inf', string.format('%d', now), 'LIMIT', '0', SLOW_BATCH_SIZE)
  for i, job in ipairs(#ids > 0 and require('jobs').getAll(queue, ids) or ids) do
    if job and job.expires then
      require('state_indexes').remove(queue, job)
      require('terminal_states').markExpired(queue, job)
    else
      -- The status is corrupt, so only the job's state index can locate the job.
      commands.write('ZREM', key, ids[i])
    end
  end
  local first = run('ZRANGE', key, '0', '0', 'WITHSCORES')
  if first[1] then scheduleMaintenance(queue, tonumber(first[2])) end
end

function maintenance.run(queue)
  local meta = queue.meta
  meta.alarm = nil
  if queue.counts.running > 0 then require('lease_recovery').run(queue) else meta.recoveryCursor = nil end
  if meta.hasJobLeases then require('job_lease_expiry').run(queue) end
  expireJobs(queue)
  promoteDueJobs(queue, 'suspended')
  promoteDueJobs(queue, 'retrying')
  promoteDueJobs(queue, 'scheduled')
  if meta.hasParked then require('round_robin').unblockDue(queue) end
end

return maintenance
