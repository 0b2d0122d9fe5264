-- A pack stores the records of fast-path jobs that were enqueued together in one field. Their ids differ only in the last
-- character, which is the index in the pack; the rest is the pack's name. A second field lists the remaining members.
-- A pack is split when a member does anything but succeed, so that no job keeps other jobs' payloads in memory.
-- A split pack keeps its first field until its last member is deleted, which keeps its members' position in scan_records.lua.
-- That list then has a string, usually empty, for each remaining member, and false at every other index.
local commands = require('commands')

local packs = {}
local run, write, substring, byte = commands.run, commands.write, string.sub, string.byte
local MEMBER_INDEXES = '0123456789ABCDEFGHIJKLMNOPQRSTUV'

local function getCache(queue)
  queue.packs = queue.packs or {members = {}, contents = {}}
  return queue.packs
end

local function loadMembers(queue, names)
  local fields, members = {}, getCache(queue).members
  for i = 1, #names do fields[i] = names[i] .. ':members' end
  for i, stored in ipairs(run('HMGET', queue.prefix .. KEY.records, unpack(fields))) do members[names[i]] = stored end
  return members
end

-- Returns 0 for a character that is no member's.
local function getIndex(member)
  return string.find(MEMBER_INDEXES, member, 1, true) or 0
end

-- A corrupt pack has no records, so each of its jobs is reported as missing its record.
local function loadContents(queue, name)
  local contents = getCache(queue).contents
  if not contents[name] then
    local decoded, list = pcall(cmsgpack.unpack, run('HGET', queue.prefix .. KEY.records, name))
    contents[name] = decoded and type(list) == 'table' and list or {}
  end
  return contents[name]
end

local function readMember(queue, name, member)
  local record = loadContents(queue, name)[getIndex(member)]
  return type(record) == 'string' and record or ''
end

function packs.getRecord(queue, id)
  local name, member, members = substring(id, 1, -2), substring(id, -1), getCache(queue).members
  if members[name] == nil then loadMembers(queue, {name}) end
  return members[name] and string.find(members[name], member, 1, true) and readMember(queue, name, member) or nil
end

local function deletePack(queue, name)
  write('HDEL', queue.prefix .. KEY.records, name, name .. ':members')
  queue.packs.members[name], queue.packs.contents[name] = false, {}
end

-- A worker that has just claimed a member may be about to read the pack's field outside Lua, so that field keeps the record of
-- each running member. `queue.reportedToken` is that of a claim whose records the worker is known to have.
function packs.split(queue, id)
  if not packs.getRecord(queue, id) then return end
  local name, key, ids, remainder = substring(id, 1, -2), queue.prefix .. KEY.records, {}, {}
  for member in string.gmatch(queue.packs.members[name], '.') do ids[#ids + 1] = name .. member end
  for index = 1, #MEMBER_INDEXES do remainder[index] = false end
  for i, mark in ipairs(run('HMGET', queue.prefix .. KEY.running, unpack(ids))) do
    local member = substring(ids[i], -1)
    local record = readMember(queue, name, member)
    write('HSET', key, ids[i], record)
    remainder[getIndex(member)] = mark and require('claim_token').fromMark(mark) ~= queue.reportedToken and record or ''
  end
  write('HSET', key, name, cmsgpack.pack(remainder))
  write('HDEL', key, name .. ':members')
  queue.packs.members[name], queue.packs.contents[name] = false, remainder
end

-- The remaining members of a pack, whether or not it has been split.
function packs.listMembers(queue, name)
  local members = loadMembers(queue, {name})[name]
  if members then return members end
  members = ''
  for index, record in ipairs(loadContents(queue, name)) do members = record and members .. substring(MEMBER_INDEXES, index, index) or members end
  return members
end

function packs.isSplitMember(queue, id)
  local name = substring(id, 1, -2)
  return not loadMembers(queue, {name})[name] and loadContents(queue, name)[getIndex(substring(id, -1))]
end

local function removeSplitMembers(queue, name, members)
  local remainder, key = loadContents(queue, name), queue.prefix .. KEY.records
  if #remainder == 0 then return end
  for member in string.gmatch(members, '[' .. MEMBER_INDEXES .. ']') do remainder[getIndex(member)] = false end
  for _, record in ipairs(remainder) do
    if record then return write('HSET', key, name, cmsgpack.pack(remainder)) end
  end
  write('HDEL', key, name)
end

-- Returns the packs that the ids may be in, their members, the number of ids in each pack, and the pack of each id.
local function groupByPack(queue, ids)
  local names, idCounts, nameOfId, nameCount = {}, {}, {}, 0
  for i = 1, #ids do
    local name = byte(ids[i], -1) < 97 and substring(ids[i], 1, -2)
    if name and not idCounts[name] then
      nameCount = nameCount + 1
      names[nameCount] = name
    end
    idCounts[name], nameOfId[i] = (idCounts[name] or 0) + 1, name
  end
  return names, loadMembers(queue, names), idCounts, nameOfId
end

function packs.getFields(queue, ids)
  local names, members, _, nameOfId = groupByPack(queue, ids)
  local fields = {}
  for _, name in ipairs(names) do fields[#fields + 1] = members[name] and name or nil end
  for i = 1, #ids do
    if not members[nameOfId[i]] then fields[#fields + 1] = ids[i] end
  end
  return fields
end

function packs.deleteRecords(queue, ids)
  local names, members, idCounts, nameOfId = groupByPack(queue, ids)
  local removed, key = {}, queue.prefix .. KEY.records
  for i = 1, #ids do
    local name = nameOfId[i]
    if not members[name] then write('HDEL', key, ids[i]) end
    if name and (not members[name] or #members[name] > idCounts[name]) then removed[name] = (removed[name] or '') .. substring(ids[i], -1) end
  end
  for _, name in ipairs(names) do
    if not members[name] then
      removeSplitMembers(queue, name, removed[name])
    elseif removed[name] then
      members[name] = string.gsub(members[name], '[' .. removed[name] .. ']', '')
      run('HSET', key, name .. ':members', members[name])
    else
      deletePack(queue, name)
    end
  end
end

return packs
