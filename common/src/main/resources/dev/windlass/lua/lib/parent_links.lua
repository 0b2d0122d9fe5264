-- Reports children's states to their parents. The hash `parents` has a link for each batch with unfinished or dead children
-- in this queue, under the prefix of their ids: {queue, parent, key, live, created, single, cancelled, generation}.
-- `meta.parentLinks` counts the links, and is absent in a queue without children.
local childIds = require('child_ids')
local commands = require('commands')
local outbox = require('outbox')

local parentLinks = {}
local run, write, substring, PREFIX_LENGTH = commands.run, commands.write, string.sub, childIds.PREFIX_LENGTH
-- The states after which a child can no longer change. A parent keeps 'dead' for a child that is then deleted.
local FINAL = {succeeded = true, cancelled = true, deleted = true}

local function getPending(queue)
  queue.parentLinks = queue.parentLinks or {links = {}, changed = {}, events = {}}
  return queue.parentLinks
end

function parentLinks.createMessage(messageType, link, prefix)
  return {type = messageType, parent = link.parent, key = link.key, prefix = prefix}
end

local function removeLink(queue, prefix)
  local meta, pending = queue.meta, getPending(queue)
  pending.links[prefix], pending.changed[prefix] = false, true
  meta.parentLinks = (meta.parentLinks or 0) > 1 and meta.parentLinks - 1 or nil
end

-- A link from before the queue's deletion stands for children that no longer exist.
local function reportLoss(queue, prefix, link)
  local message, pageSize = parentLinks.createMessage('lost', link, prefix), require('workflow_limits').PAGE_SIZE
  message.created, message.reason = link.created, 'queue-deleted'
  outbox.appendParts(queue, link.queue, message, math.ceil(link.created / pageSize), 1 + math.min(link.created, pageSize) / 8)
  removeLink(queue, prefix)
end

-- Reads the links that this call has not read yet, and returns all links by prefix, with false for none.
function parentLinks.load(queue, prefixes)
  local links, missing = getPending(queue).links, {}
  for _, prefix in ipairs(prefixes) do
    if links[prefix] == nil then missing[#missing + 1], links[prefix] = prefix, false end
  end
  if not (missing[1] and queue.meta.parentLinks) then return links end
  for i, packed in ipairs(run('HMGET', queue.prefix .. KEY.parents, unpack(missing))) do
    local link = packed and cmsgpack.unpack(packed)
    links[missing[i]] = link
    if link and link.generation ~= queue.meta.generation then reportLoss(queue, missing[i], link) end
  end
  return links
end

function parentLinks.find(queue, id)
  local prefix = substring(id, 1, PREFIX_LENGTH)
  local link = getPending(queue).links[prefix]
  if link == nil then return parentLinks.load(queue, {prefix})[prefix] end
  return link
end

function parentLinks.save(queue, prefix, link)
  local pending = getPending(queue)
  if not pending.links[prefix] then queue.meta.parentLinks = (queue.meta.parentLinks or 0) + 1 end
  pending.links[prefix], pending.changed[prefix] = link, true
end

-- Records the new state of jobs that may be children: succeeded, dead, cancelled, unfinished, or deleted after being dead.
function parentLinks.addChanges(queue, ids, state, reason)
  table.insert(getPending(queue).events, {runs = childIds.splitByPrefix(ids), state = state, reason = reason})
end

local function reportRun(queue, event, children, link)
  local prefix, count = children.prefix, #children.indexes
  if event.state ~= 'deleted' then
    local hasResult = link.single and event.state == 'succeeded' and queue.meta.hasResults
    local result = hasResult and run('HGET', queue.prefix .. KEY.results, children.firstId) or nil
    outbox.append(queue, link.queue, {
      type = 'changed', parent = link.parent, key = link.key, prefix = prefix, state = event.state, result = result,
      indexes = not link.single and children.indexes or nil, reason = link.single and event.reason,
    }, 3 + count / 4 + #(result or '') / 1024)
  end
  if not FINAL[event.state] then return end
  link.live = link.live - count
  if link.live > 0 then parentLinks.save(queue, prefix, link) else removeLink(queue, prefix) end
end

-- Turns the recorded changes into messages.
function parentLinks.reportChanges(queue)
  local pending, prefixes = getPending(queue), {}
  local events = pending.events
  pending.events = {}
  for _, event in ipairs(events) do
    for _, children in ipairs(event.runs) do prefixes[#prefixes + 1] = children.prefix end
  end
  local links = parentLinks.load(queue, prefixes)
  for _, event in ipairs(events) do
    for _, children in ipairs(event.runs) do
      if links[children.prefix] then reportRun(queue, event, children, links[children.prefix]) end
    end
  end
end

-- The deletion of a queue retains its links and its outbox, so that every parent still learns what became of its children.
function parentLinks.continueAfterDeletion(queue, previousMeta)
  if not (previousMeta.outboxSequence or previousMeta.parentLinks or previousMeta.heldParts) then return end
  local meta = queue.meta
  meta.outboxSequence, meta.parentLinks, meta.format = previousMeta.outboxSequence, previousMeta.parentLinks, previousMeta.format
  meta.generation, meta.linkScanCursor = (previousMeta.generation or 0) + 1, meta.parentLinks and '0'
  outbox.requestDelivery(queue)
end

-- Reads one page of the links after the queue's deletion, which reports the lost children.
function parentLinks.scanForLostChildren(queue)
  local page, prefixes = run('HSCAN', queue.prefix .. KEY.parents, queue.meta.linkScanCursor, 'COUNT', BATCH_SIZE / 4), {}
  for i = 1, #page[2], 2 do prefixes[#prefixes + 1] = page[2][i] end
  parentLinks.load(queue, prefixes)
  queue.meta.linkScanCursor = page[1] ~= '0' and page[1] or nil
end

function parentLinks.flush(queue)
  parentLinks.reportChanges(queue)
  local pending, key, removed = queue.parentLinks, queue.prefix .. KEY.parents, {}
  for prefix in pairs(pending.changed) do
    local link = pending.links[prefix]
    if link then write('HSET', key, prefix, cmsgpack.pack(link)) else removed[#removed + 1] = prefix end
  end
  for _, prefix in ipairs(removed) do write('HDEL', key, prefix) end
end

return parentLinks
