-- Adds an entry to the bounded audit log.
-- Request: entry, maxEntries.
-- Response: empty.
-- Writes: audit.
-- Retry: adds nothing.
local call = require('call')

local request = call.request
return require('request_dedup').applyOnce(function()
  request.entry.at = call.now
  require('audit_log').append(cmsgpack.pack(request.entry), request.maxEntries)
  return {}
end)
