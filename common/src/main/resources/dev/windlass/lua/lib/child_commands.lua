-- Applies the messages that a parent sends to its children's queue. Each has the parent's id, the key of its entry and the
-- prefix of the children's ids; `source` is the parent's queue.
local childIds = require('child_ids')
local commands = require('commands')
local parentLinks = require('parent_links')

local childCommands = {}
local write, PACK_SIZE = commands.write, childIds.PACK_SIZE
local ALL_MEMBERS = '0123456789ABCDEFGHIJKLMNOPQRSTUV'

-- Moves the records of the content's packs to the start of its single records.
local function splitPacks(content)
  local records = {}
  for _, pack in ipairs(content.packs) do
    for _, record in ipairs(cmsgpack.unpack(pack)) do records[#records + 1] = record end
  end
  for _, record in ipairs(content.records) do records[#records + 1] = record end
  content.packs, content.records = nil, records
end

local function addFastPathJobs(queue, ids, content)
  local recordsKey, packedCount = queue.prefix .. KEY.records, #ids - #content.records
  for first = 1, packedCount, PACK_SIZE do
    local name = string.sub(ids[first], 1, -2)
    write('HSET', recordsKey, name, content.packs[(first - 1) / PACK_SIZE + 1])
    write('HSET', recordsKey, name .. ':members', ALL_MEMBERS)
  end
  for i, record in ipairs(content.records) do write('HSET', recordsKey, ids[packedCount + i], record) end
  if ids[2] then commands.run('RPUSH', queue.prefix .. KEY.waiting, unpack(ids)) else write('RPUSH', queue.prefix .. KEY.waiting, ids[1]) end
  local list = queue.meta.list
  queue.counts.waiting, queue.totals.enqueued, list.live = queue.counts.waiting + #ids, queue.totals.enqueued + #ids, list.live + #ids
end

-- A child that its keys or its queue's rules reject ends as cancelled, so that its parent does not wait for it.
local function addJobsWithOptions(queue, ids, content)
  local partSizes = {}
  for i = 1, #ids do partSizes[i] = 1 end
  queue.ignoresMaxWaiting = true
  local request = {ids = ids, records = content.records, options = content.options or {}, partSizes = partSizes}
  for _, exception in ipairs(require('enqueue_slow_path').addJobs(queue, request) or {}) do
    local reason = exception.duplicate and 'duplicate' or exception.rejection
    if reason then parentLinks.addChanges(queue, {ids[exception.index + 1]}, 'cancelled', reason) end
  end
end

-- The message also has first, the index of its first child; single; and jobs, a packed {packs, records, options}:
-- whole packs, and the records that follow them.
function childCommands.createChildren(queue, message)
  local content = cmsgpack.unpack(message.jobs)
  local hasOptions = content.options or queue.rules.deadline
  if content.packs and (hasOptions or message.first % PACK_SIZE ~= 0) then splitPacks(content) end
  local ids = childIds.listIds(message.prefix, message.first, #content.records + (content.packs and #content.packs * PACK_SIZE or 0))
  local link = parentLinks.find(queue, message.prefix) or {
    queue = message.source, parent = message.parent, key = message.key, live = 0, created = 0,
    single = message.single, generation = queue.meta.generation,
  }
  link.live, link.created = link.live + #ids, message.first + #ids
  parentLinks.save(queue, message.prefix, link)
  require('queue_state').requireFormat(queue, 2)
  if hasOptions then addJobsWithOptions(queue, ids, content) else addFastPathJobs(queue, ids, content) end
end

-- The message has the id and the record of a job for an `onDead` queue.
function childCommands.enqueueDeathNotice(queue, message)
  require('job_insertion').addJob(queue, message.id, message.record, {size = #message.record, deathNotice = true})
end

-- Calls `action` for the children in the message's part of the batch, and confirms the last part to the parent.
-- A child that does not exist has been reported by then, unless Redis has lost it; the parent must not wait for that one.
local function forEachChild(queue, message, action)
  local first, last = (message.part - 1) * message.partSize, math.min(message.part * message.partSize, message.total) - 1
  local ids, loss = childIds.listIds(message.prefix, first, last - first + 1), parentLinks.createMessage('lost', message, message.prefix)
  loss.indexes, loss.reason = {}, 'lost'
  for i, job in ipairs(require('jobs').getAll(queue, ids)) do
    -- A job with a corrupt status cannot be located in its index. It is dead when a worker reaches it.
    if not job then table.insert(loss.indexes, first + i - 1) elseif not job.corrupt then action(job) end
  end
  parentLinks.reportChanges(queue)
  local outbox = require('outbox')
  if loss.indexes[1] then outbox.append(queue, message.source, loss, 3 + #loss.indexes / 4) end
  if last + 1 == message.total then outbox.append(queue, message.source, parentLinks.createMessage('confirmed', message, message.prefix), 3) end
end

function childCommands.cancelChildren(queue, message)
  local link = parentLinks.find(queue, message.prefix)
  if link then
    link.cancelled = true
    parentLinks.save(queue, message.prefix, link)
  end
  forEachChild(queue, message, function(job)
    if require('jobs').isFinished(job) then return require('workflow_end').unwindAgain(queue, job, true) end
    require('terminal_states').cancelJob(queue, job, 'cancelled')
  end)
end

function childCommands.replayChildren(queue, message)
  forEachChild(queue, message, function(job) require('job_replay').replayJob(queue, job, {}) end)
end

return childCommands
