-- One page of a state index. Read-only.
-- Request: index, the suffix of its key; limit; cursor, to continue from. `dead` also takes since and before, and is read
--   newest first, or with upTo, oldest first up to that entry.
-- Response: entries, each ending in a job's id; cursors, to continue after each; next, which is absent after the last page.
local call = require('call')
local formatNumber = require('index_entry').formatNumber

local request, queue = call.request, require('queue_state').open(call.scope)
local key, limit, cursor = queue.prefix .. request.index, math.min(request.limit, BATCH_SIZE), request.cursor
local entries, cursors, scans = {}, {}, {}

local function addEntry(entry, entryCursor)
  entries[#entries + 1] = entry
  cursors[#cursors + 1] = entryCursor
end

-- A cursor of two numbers: a position in the index, and how many entries at that position have been returned.
local function parseCursor()
  local position, seenCount = string.match(cursor or '', '^(%d+)%.(%d+)$')
  return position, tonumber(seenCount or 0)
end

local function scanSortedSet(command, from, to)
  entries, cursors = redis.call(command, key, cursor and '(' .. cursor or from, to, 'LIMIT', 0, limit), nil
  return #entries == limit and entries[limit] or nil
end

function scans.dead()
  local oldest = request.since and '[' .. formatNumber(request.since) or '-'
  if request.upTo then return scanSortedSet('ZRANGEBYLEX', oldest, '[' .. request.upTo) end
  return scanSortedSet('ZREVRANGEBYLEX', request.before and '(' .. formatNumber(request.before) or '+', oldest)
end

function scans.waiting()
  local list = queue.meta.list
  local offset = math.min(math.max(math.floor(tonumber(cursor) or list.head) - list.head, 0), list.live + list.gone)
  local page, tombstoned = require('waiting_list').peek(queue, offset, limit)
  for i, entry in ipairs(page) do
    if not (tombstoned and tombstoned[i] == 1) then addEntry(entry, string.format('%d', list.head + offset + i)) end
  end
  return #page == limit and string.format('%d', list.head + offset + limit) or nil
end

function scans.running()
  local position, seenCount = parseCursor()
  position = position or '0'
  local page = redis.call('HSCAN', key, position, 'COUNT', BATCH_SIZE / 2)
  for i = seenCount + 1, #page[2] / 2 do
    if page[2][2 * i - 1] ~= '' then addEntry(page[2][2 * i - 1], position .. '.' .. i) end
  end
  return page[1] ~= '0' and page[1] .. '.0' or nil
end

-- Newest first. Trimming removes from the old end of an element, so counting from its new end stays correct.
function scans.history()
  local position, seenCount = parseCursor()
  local oldest = queue.meta.history.dropped
  local newest = oldest + redis.call('LLEN', key) - 1
  for element = math.min(tonumber(position) or newest, newest), oldest, -1 do
    local _, _, _, ids = cmsgpack.unpack(redis.call('LINDEX', key, string.format('%d', element - oldest)))
    for i = seenCount + 1, #ids / ID_LENGTH do
      addEntry(string.sub(ids, -i * ID_LENGTH, -(i - 1) * ID_LENGTH - 1), string.format('%d.%d', element, i))
      if #entries == limit then return cursors[limit] end
    end
    seenCount = 0
  end
end

local nextCursor
if scans[request.index] then nextCursor = scans[request.index]() else nextCursor = scanSortedSet('ZRANGEBYLEX', '-', '+') end
return call.respond({entries = entries, cursors = cursors, next = nextCursor})
