-- Frees what a queue no longer needs. A commit runs this about once a second.
local commands = require('commands')
local expiry = require('expiry')
local queueState = require('queue_state')

local cleanup = {}
local run = commands.run
local JOBS_BETWEEN_SHRINKS = 10000

-- Redis frees the buckets of an emptied hash only as the hash is used again, so an emptied queue gets new hashes.
local function shrinkEmptyHashes(queue)
  local meta = queue.meta
  if meta.totals.enqueued - (meta.shrunkAfter or 0) < JOBS_BETWEEN_SHRINKS then return end
  if run('HLEN', queue.prefix .. KEY.records) > 1 then return end
  for _, suffix in ipairs({KEY.records, KEY.status, KEY.running}) do
    local key = queue.prefix .. suffix
    if run('HLEN', key) == 1 and run('HEXISTS', key, '') == 1 then
      run('UNLINK', key)
      queueState.padHash(key)
    end
  end
  meta.shrunkAfter = meta.totals.enqueued
end

-- Returns whether there may be more to free.
function cleanup.run(queue)
  local prefix = queue.prefix
  local moreOutcomes = expiry.deleteExpiredFields(prefix .. KEY.outcomes, prefix .. KEY.outcomeExpiry, BATCH_SIZE)
  local moreKeys = expiry.deleteExpiredFields(prefix .. KEY.idempotencyKeys, prefix .. KEY.idempotencyExpiry, BATCH_SIZE)
  local moreTombstones = queue.meta.list.gone > 0 and require('waiting_list').trimTombstones(queue)
  shrinkEmptyHashes(queue)
  return moreOutcomes or moreKeys or moreTombstones
end

return cleanup
