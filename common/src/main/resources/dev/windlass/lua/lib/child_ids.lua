-- A child's id is its batch's prefix and its index, so a child needs no status to name its parent. Each 32 children share
-- the name of a pack (see packs.lua). WorkflowKeys.java computes the same ids.
local childIds = {PREFIX_LENGTH = 12, PACK_SIZE = 32}
local byte, char, substring, floor = string.byte, string.char, string.sub, math.floor

local function toDigit(value)
  return value + (value < 10 and 48 or value < 36 and 55 or 61)
end

local function fromDigit(digit)
  return digit - (digit < 65 and 48 or digit < 97 and 55 or 61)
end

local function formatPackName(prefix, pack)
  return prefix .. char(toDigit(floor(pack / 3844)), toDigit(floor(pack / 62) % 62), toDigit(pack % 62))
end

-- The ids of `count` children from index `first`.
function childIds.listIds(prefix, first, count)
  local ids, packName, members = {}, nil, {}
  for i = 1, count do
    local index = first + i - 1
    local member = index % 32
    if member == 0 or not packName then packName = formatPackName(prefix, floor(index / 32)) end
    members[member] = members[member] or char(toDigit(member))
    ids[i] = packName .. members[member]
  end
  return ids
end

-- Splits ids into runs {prefix, firstId, indexes} of one prefix. An id that is not a child's gets a prefix that has no link.
function childIds.splitByPrefix(ids)
  local runs, current, packName, packIndex, indexCount = {}, nil, nil, 0, 0
  for i = 1, #ids do
    local id = ids[i]
    local name = substring(id, 1, -2)
    if name ~= packName then
      local prefix, high, middle, low = substring(id, 1, 12), byte(id, 13, 15)
      packName, packIndex = name, ((fromDigit(high) * 62 + fromDigit(middle)) * 62 + fromDigit(low)) * 32
      if not current or current.prefix ~= prefix then
        current, indexCount = {prefix = prefix, firstId = id, indexes = {}}, 0
        runs[#runs + 1] = current
      end
    end
    local member = byte(id, -1)
    indexCount = indexCount + 1
    current.indexes[indexCount] = packIndex + member - (member < 65 and 48 or 55)
  end
  return runs
end

return childIds
