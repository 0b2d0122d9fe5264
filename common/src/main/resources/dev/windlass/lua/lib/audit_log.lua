-- The audit log: a list of packed entries, newest first.
local keys = require('keys')

local auditLog = {}

function auditLog.append(entry, maxEntries)
  redis.call('LPUSH', keys.audit, entry)
  redis.call('LTRIM', keys.audit, 0, maxEntries - 1)
end

-- Does nothing if `previous` has been trimmed from the log.
function auditLog.replace(previous, entry)
  local index = redis.call('LPOS', keys.audit, previous)
  if index then redis.call('LSET', keys.audit, index, entry) end
end

return auditLog
