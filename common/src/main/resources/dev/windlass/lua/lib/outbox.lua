-- Messages for other queues, stored by the call that causes them. A relay delivers them: see workflow/take_outbox.lua.
-- The messages for one target are a FIFO stream of entries with increasing sequence numbers. The sorted set `outbox` has
-- "target sequence name firstPart lastPart", and the hash `outboxEntries` has each entry's weight and packed messages.
-- An index member with several parts stands for that many entries, so that a change to a million jobs is one write here.
-- The relay serves every target that does not start with '~'. `meta.outboxSince` is set while it has entries to deliver.
local call = require('call')
local commands = require('commands')
local queueState = require('queue_state')

local outbox = {RELAY_LEASE_MILLIS = 2000}
local write = commands.write

-- The sequence follows the clock, so that it still increases after Redis has lost recent writes.
local function reserveSequences(queue, count)
  local first = math.max((queue.meta.outboxSequence or 0) + 1, call.micros)
  queue.meta.outboxSequence = first + count - 1
  return first
end

function outbox.formatMember(target, sequence, name, firstPart, lastPart)
  return string.format('%s %014x %s %d %d', target, sequence, name, firstPart, lastPart)
end

-- Each part of held entries has a field of its own, and the parts of any other member share one.
function outbox.getField(name, part)
  return string.sub(name, 1, 1) == 'h' and string.format('%s %d', name, part) or name
end

local function storeEntry(queue, field, messages, weight)
  write('HSET', queue.prefix .. KEY.outboxEntries, field, string.format('%04x', weight) .. cmsgpack.pack(messages))
end

function outbox.requestDelivery(queue)
  queue.meta.outboxSince = queue.meta.outboxSince or call.now
  queueState.scheduleMaintenance(queue, call.now + outbox.RELAY_LEASE_MILLIS)
end

local function addMember(queue, target, name, partCount)
  local sequence = reserveSequences(queue, partCount)
  name = name or string.format('%x', sequence)
  write('ZADD', queue.prefix .. KEY.outbox, '0', outbox.formatMember(target, sequence, name, 1, partCount))
  queueState.requireFormat(queue, 2)
  if string.sub(target, 1, 1) ~= '~' then outbox.requestDelivery(queue) end
  return name
end

local function storePending(queue, target)
  local pending = queue.outbox and queue.outbox[target]
  if not pending then return end
  queue.outbox[target] = nil
  storeEntry(queue, addMember(queue, target, nil, 1), pending.messages, pending.weight)
end

-- `weight` is what the message costs its receiver, in jobs. Each KiB counts as one more, which bounds an entry's size.
function outbox.append(queue, target, message, weight)
  queue.outbox = queue.outbox or {}
  local pending = queue.outbox[target]
  if not pending or pending.weight + weight > BATCH_SIZE then
    storePending(queue, target)
    pending = {messages = {}, weight = 0}
    queue.outbox[target] = pending
  end
  pending.messages[#pending.messages + 1], pending.weight = message, pending.weight + math.floor(weight)
end

-- Appends a message that its receiver applies `partCount` times, with the numbers of the parts from 1.
function outbox.appendParts(queue, target, message, partCount, partWeight)
  if partCount <= 1 then return outbox.append(queue, target, message, partWeight) end
  storePending(queue, target)
  storeEntry(queue, addMember(queue, target, nil, partCount), {message}, partWeight)
end

-- Stores a message as a part of `holder`, outside any stream.
function outbox.hold(queue, holder, part, message, weight)
  storeEntry(queue, outbox.getField('h' .. holder, part), {message}, math.floor(weight))
  queue.meta.heldParts = (queue.meta.heldParts or 0) + 1
end

local function subtractHeldParts(queue, partCount)
  local remaining = (queue.meta.heldParts or 0) - partCount
  queue.meta.heldParts = remaining > 0 and remaining or nil
end

function outbox.releaseHeld(queue, target, holder, partCount)
  storePending(queue, target)
  addMember(queue, target, 'h' .. holder, partCount)
  subtractHeldParts(queue, partCount)
end

function outbox.discardHeld(queue, holder, partCount)
  for part = 1, partCount do write('HDEL', queue.prefix .. KEY.outboxEntries, outbox.getField('h' .. holder, part)) end
  subtractHeldParts(queue, partCount)
end

function outbox.storeAllPending(queue)
  for target in pairs(queue.outbox or {}) do storePending(queue, target) end
end

-- Unless a relay is at work, the response asks this caller to deliver. So every call to the queue also sweeps its outbox.
function outbox.flush(queue)
  outbox.storeAllPending(queue)
  if not queue.meta.outboxSince then return end
  outbox.requestDelivery(queue)
  if (queue.meta.relayUntil or 0) <= call.now then
    call.outboxes = call.outboxes or {}
    table.insert(call.outboxes, queue.name)
  end
end

return outbox
