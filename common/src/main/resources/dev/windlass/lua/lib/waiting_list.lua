-- Reads and shortens the waiting list. A removed job leaves its entry in the list and adds a tombstone.
local commands = require('commands')

local waitingList = {}
local run, write = commands.run, commands.write

-- Returns up to `count` entries from `offset`, and for each whether it has a tombstone (nil if the list has none).
function waitingList.peek(queue, offset, count)
  local entries = run('LRANGE', queue.prefix .. KEY.waiting, string.format('%d', offset), string.format('%d', offset + count - 1))
  if queue.meta.list.gone == 0 or #entries == 0 then return entries end
  return entries, run('SMISMEMBER', queue.prefix .. KEY.tombstones, unpack(entries))
end

-- Removes the first `count` of the entries that `peek` returned for offset 0.
function waitingList.removeFirst(queue, count, entries, tombstoned)
  if count == 0 then return end
  local list, tombstoneCount = queue.meta.list, 0
  for i = 1, tombstoned and count or 0 do
    if tombstoned[i] == 1 then
      tombstoneCount = tombstoneCount + 1
      write('SREM', queue.prefix .. KEY.tombstones, entries[i])
    end
  end
  run('LTRIM', queue.prefix .. KEY.waiting, string.format('%d', count), '-1')
  list.live, list.gone, list.head = list.live - count + tombstoneCount, list.gone - tombstoneCount, list.head + count
end

-- Removes the tombstoned entries at the head. Returns whether there may be more.
function waitingList.trimTombstones(queue)
  local list = queue.meta.list
  if list.gone == 0 then return false end
  if list.live == 0 then
    run('UNLINK', queue.prefix .. KEY.waiting)
    run('UNLINK', queue.prefix .. KEY.tombstones)
    list.gone, list.head = 0, list.head + list.gone
    return false
  end
  local entries, tombstoned = waitingList.peek(queue, 0, BATCH_SIZE)
  local count = 0
  while tombstoned[count + 1] == 1 do count = count + 1 end
  waitingList.removeFirst(queue, count, entries, tombstoned)
  return count == BATCH_SIZE
end

return waitingList
