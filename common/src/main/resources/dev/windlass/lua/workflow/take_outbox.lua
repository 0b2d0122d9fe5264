-- Removes the delivered entries of one or more outboxes, and returns the next ones (see multi_queue.lua and outbox.lua).
-- The caller waits for a replica before it delivers them, so no receiver sees a change that a failover could undo.
-- Request, for each queue: takes, each with acknowledged, the last delivered sequence by target; and either target, to read that stream, or
--   relay, the caller's id, with skipped, a set of targets, and force, to take over from another relay.
-- Response, for each take: streams, each {target, weight, sequences, parts, bodiesAt}, where bodiesAt is the first of the
--   attachments that have the entries; more, if the caller should call again without waiting for a delivery.
-- Writes: meta, outbox, outboxEntries, parents, and what cleanup writes.
-- Retry: removes nothing again, and returns the entries that are then first.
local call = require('call')
local commands = require('commands')
local outbox = require('outbox')
local transaction = require('queue_transaction')

local run, write = commands.run, commands.write
local MAX_MEMBERS, MAX_STREAMS, FIRST_UNRELAYED_TARGET = 64, 16, '(~'

local function parseMember(member)
  local sequence, name, firstPart, lastPart = string.match(member, ' (%x+) (%S+) (%d+) (%d+)$')
  return tonumber(sequence, 16), name, tonumber(firstPart), tonumber(lastPart)
end

local function listMembers(queue, target, max)
  return run('ZRANGEBYLEX', queue.prefix .. KEY.outbox, '[' .. target .. ' ', max, 'LIMIT', '0', MAX_MEMBERS)
end

local function acknowledge(queue, target, lastSequence)
  local members, remainder = listMembers(queue, target, string.format('(%s %014x', target, lastSequence + 1)), nil
  for _, member in ipairs(members) do
    local sequence, name, firstPart, lastPart = parseMember(member)
    local nextPart = math.min(firstPart + lastSequence - sequence, lastPart) + 1
    for part = firstPart, nextPart - 1 do
      local field = outbox.getField(name, part)
      if field ~= name or part == lastPart then write('HDEL', queue.prefix .. KEY.outboxEntries, field) end
    end
    write('ZREM', queue.prefix .. KEY.outbox, member)
    remainder = nextPart <= lastPart and outbox.formatMember(target, lastSequence + 1, name, nextPart, lastPart)
  end
  if remainder then write('ZADD', queue.prefix .. KEY.outbox, '0', remainder) end
  if members[1] and queue.meta.outboxSince and string.sub(target, 1, 1) ~= '~' then queue.meta.outboxSince = call.now end
end

local function readEntries(queue, target, stream, bodies)
  for _, member in ipairs(listMembers(queue, target, '(' .. target .. '!')) do
    local sequence, name, firstPart, lastPart = parseMember(member)
    for part = firstPart, lastPart do
      local body = run('HGET', queue.prefix .. KEY.outboxEntries, outbox.getField(name, part)) or '0001\144'
      local weight = tonumber(string.sub(body, 1, 4), 16)
      if bodies[1] and stream.weight + weight > BATCH_SIZE then return end
      bodies[#bodies + 1], stream.weight = body, stream.weight + weight
      stream.sequences[#bodies], stream.parts[#bodies] = sequence + part - firstPart, part
      if stream.weight > BATCH_SIZE / 2 then return end
    end
  end
end

local function addStream(queue, target, response)
  local stream, bodies = {target = target, weight = 0, sequences = {}, parts = {}}, {}
  readEntries(queue, target, stream, bodies)
  if not bodies[1] then return 0 end
  stream.bodiesAt = call.attach(bodies)
  table.insert(response.streams, stream)
  return stream.weight
end

local function findNextTarget(queue, previous)
  local min = previous and '(' .. previous .. '!' or '-'
  local member = run('ZRANGEBYLEX', queue.prefix .. KEY.outbox, min, FIRST_UNRELAYED_TARGET, 'LIMIT', '0', '1')[1]
  return member and string.match(member, '^%S+')
end

local function releaseRelay(queue)
  local meta = queue.meta
  meta.outboxSince, meta.relay, meta.relayUntil = nil, nil, nil
  -- The deletion of a queue leaves the entries that its jobs held.
  if meta.generation and not meta.heldParts and run('EXISTS', queue.prefix .. KEY.outbox) == 0 then
    run('UNLINK', queue.prefix .. KEY.outboxEntries)
  end
end

-- One relay at a time has the outbox, which only saves work: a receiver ignores an entry that it has applied.
local function takeForRelay(queue, request, response)
  local meta, weight = queue.meta, 0
  if not request.force and meta.relay ~= request.relay and (meta.relayUntil or 0) > call.now then return 0 end
  if meta.linkScanCursor then require('parent_links').scanForLostChildren(queue) end
  outbox.storeAllPending(queue)
  local target = findNextTarget(queue)
  response.more = meta.linkScanCursor and true
  if not (target or response.more) then return releaseRelay(queue) or 0 end
  meta.relay, meta.relayUntil = request.relay, call.now + outbox.RELAY_LEASE_MILLIS
  while target and weight < BATCH_SIZE and #response.streams < MAX_STREAMS do
    if not request.skipped[target] then weight = weight + addStream(queue, target, response) end
    target = findNextTarget(queue, target)
  end
  response.more = response.more or target and true
  return weight
end

local function takeEntries(request)
  local queue, responses, weight = require('queue_state').open(request.queue), {}, 0
  for i, take in ipairs(request.takes) do
    responses[i] = {streams = {}}
    for target, sequence in pairs(take.acknowledged) do acknowledge(queue, target, sequence) end
    weight = weight + (take.target and addStream(queue, take.target, responses[i]) or takeForRelay(queue, take, responses[i]))
  end
  if queue.exists then transaction.commit(queue) end
  return responses, true, weight
end

return require('multi_queue').applyOnce(takeEntries, takeEntries)
