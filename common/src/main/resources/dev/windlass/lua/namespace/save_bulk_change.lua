-- Saves a bulk change if its stored version is the expected one. It runs when Redis is out of memory, so that jobs can
-- still be deleted.
-- Request: id; expectedVersion, 0 for a new change; record; field and value, to write to bulkData; auditEntry and
--   maxAuditEntries, to append or update the change's one audit entry; notify, to wake the executors.
-- Response: saved.
-- Writes: bulkChanges, bulkData, audit.
-- Retry: returns the first response.
local auditLog = require('audit_log')
local call = require('call')
local keys = require('keys')

local request = call.request
return require('request_dedup').applyOnce(function()
  local stored = redis.call('HGET', keys.bulkChanges, request.id)
  local version = stored and cmsgpack.unpack(stored).version or 0
  if version ~= request.expectedVersion then return {saved = false} end
  redis.call('HSET', keys.bulkChanges, request.id, cmsgpack.pack({version = version + 1, record = request.record}))
  if request.field then redis.call('HSET', keys.bulkData, request.field, request.value) end
  if request.auditEntry then
    local entry, field = cmsgpack.pack(request.auditEntry), request.id .. ':audit'
    local previous = redis.call('HGET', keys.bulkData, field)
    if previous then auditLog.replace(previous, entry) else auditLog.append(entry, request.maxAuditEntries) end
    redis.call('HSET', keys.bulkData, field, entry)
  end
  if request.notify then call.publish('bulk', '') end
  return {saved = true}
end)
