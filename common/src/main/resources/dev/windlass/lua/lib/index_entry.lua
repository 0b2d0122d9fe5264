-- What the entries of all state indexes have in common. state_indexes.lua lists their layouts.
local indexEntry = {}
local substring = string.sub

-- A group's name is one letter and a digest. Jobs with a priority and no group have a sub-queue of their own.
indexEntry.SUB_QUEUE_LENGTH = 1 + ID_LENGTH
indexEntry.UNGROUPED = string.rep('-', indexEntry.SUB_QUEUE_LENGTH)

-- Numbers in entries have a fixed width, so that they sort as text.
function indexEntry.formatNumber(number)
  return string.format('%012x', number)
end

function indexEntry.getJobId(entry)
  return substring(entry, -ID_LENGTH)
end

return indexEntry
