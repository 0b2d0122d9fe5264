-- One page of all of a queue's jobs, in the order of the hash `records`, which no change of state affects. Read-only.
-- Request: cursor, of HSCAN; limit, the number of jobs after which to stop.
-- Response: buckets, each {next, fields}, where `next` is the cursor after the bucket and `fields` lists pairs of a field name
--   and the last characters of its members' ids, or '' for a job with a field of its own; server, which differs when Redis has
--   restarted or failed over, and then orders the hash differently.
local call = require('call')
local packs = require('packs')
local records = require('records')

local MAX_BYTES, MAX_BUCKETS = 1024 * 1024, 2 * BATCH_SIZE

local request, queue = call.request, require('queue_state').open(call.scope)
local buckets, cursor, jobCount, byteCount = {}, request.cursor, 0, 0

-- A member of a split pack is listed with its pack, so that the split does not change its position.
local function listMembers(field)
  if #field == ID_LENGTH - 1 then
    local members = packs.listMembers(queue, field)
    return members ~= '' and members
  end
  if #field == ID_LENGTH and not (records.mayBePacked(field) and packs.isSplitMember(queue, field)) then return '' end
end

-- HSCAN also returns the values, which may be large, so each call reads one bucket.
repeat
  local page = redis.call('HSCAN', queue.prefix .. KEY.records, cursor, 'COUNT', 1)
  local fields = {}
  for i = 1, #page[2], 2 do
    local members = listMembers(page[2][i])
    byteCount = byteCount + #page[2][i + 1]
    if members then fields[#fields + 1], fields[#fields + 2], jobCount = page[2][i], members, jobCount + math.max(#members, 1) end
  end
  cursor = page[1]
  buckets[#buckets + 1] = {next = cursor, fields = fields}
until cursor == '0' or jobCount >= request.limit or byteCount >= MAX_BYTES or #buckets >= MAX_BUCKETS

local info = redis.pcall('INFO', 'server')
return call.respond({buckets = buckets, server = type(info) == 'string' and string.match(info, 'run_id:(%x%x%x%x%x%x%x%x)') or nil})
