-- Succeeded and cancelled jobs, oldest first. One element of the list holds all the jobs that one call ended:
-- the time, their bytes, whether any has attempt data, and their concatenated ids.
local call = require('call')
local commands = require('commands')

local history = {}

-- `ids` is one id, or several concatenated.
function history.add(queue, ids, byteCount, hasAttemptData)
  local entry = queue.historyEntry
  if entry then
    entry[#entry + 1], entry.bytes, entry.hasAttemptData = ids, entry.bytes + byteCount, entry.hasAttemptData or hasAttemptData
  else
    queue.historyEntry = {ids, bytes = byteCount, hasAttemptData = hasAttemptData}
  end
end

-- Stores the jobs that this call ended, and applies the limits. Returns whether there is more to trim.
function history.flush(queue, cleanupDue)
  local entry, size, limit, addedCount = queue.historyEntry, queue.meta.history, queue.rules.history, 0
  if entry then
    local ids = entry[2] and table.concat(entry) or entry[1]
    addedCount = #ids / ID_LENGTH
    commands.run('RPUSH', queue.prefix .. KEY.history, cmsgpack.pack(call.now, entry.bytes, entry.hasAttemptData, ids))
    size.jobs, size.bytes = size.jobs + addedCount, size.bytes + entry.bytes
  end
  if call.outOfMemory then
    -- Redis needs the memory more than anyone needs the history.
    limit = {jobs = addedCount, bytes = limit.bytes, millis = limit.millis}
  elseif not cleanupDue and size.jobs <= limit.jobs * (1 + 1 / 64) and size.bytes <= limit.bytes then
    -- Trimming has a fixed cost of several commands, so a small excess is left to a later call or the next cleanup.
    return false
  end
  return require('history_trim').trim(queue, limit, addedCount)
end

return history
