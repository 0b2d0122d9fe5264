-- Job records. A record is either a field of its own, or a member of a pack (see packs.lua).
local commands = require('commands')

local records = {}
local run, byte = commands.run, string.byte
local FIRST_LOWERCASE_LETTER = 97

-- The id of a pack member ends in a digit or an uppercase letter, and any other id in a lowercase letter.
local function mayBePacked(id)
  return byte(id, -1) < FIRST_LOWERCASE_LETTER
end

records.mayBePacked = mayBePacked

local function anyMayBePacked(ids)
  for i = 1, #ids do
    if mayBePacked(ids[i]) then return true end
  end
  return false
end

-- Returns the job's record if it is in a pack.
function records.getPacked(queue, id)
  return mayBePacked(id) and require('packs').getRecord(queue, id) or nil
end

function records.get(queue, id)
  return records.getPacked(queue, id) or run('HGET', queue.prefix .. KEY.records, id) or nil
end

-- Returns the header of the job's record, or '' if it has none. docs/store.md has the layout.
function records.getHeader(queue, id)
  local record = records.get(queue, id) or ''
  return #record > 12 and string.sub(record, 13, 12 + struct.unpack('>H', record, 11)) or ''
end

-- If the job is in a pack, gives each member a field of its own.
function records.splitPack(queue, id)
  if mayBePacked(id) then require('packs').split(queue, id) end
end

-- The fields that together hold these jobs' records.
function records.getFields(queue, ids)
  return anyMayBePacked(ids) and require('packs').getFields(queue, ids) or ids
end

function records.delete(queue, ids)
  if anyMayBePacked(ids) then return require('packs').deleteRecords(queue, ids) end
  run('HDEL', queue.prefix .. KEY.records, unpack(ids))
end

return records
