-- Applies outbox entries to one or more queues (see multi_queue.lua and outbox.lua). The hash `deliveries` has the last
-- applied sequence of each stream, so every entry is applied once and in order, whoever sends it and however often.
-- Request, for each queue: streams, each {source, name, sequences, parts}; firstField, the index in ARGV of the first of
--   their entries; registered, once the caller has added the queue to the namespace's registry.
-- Response, for each queue: unregistered, if the caller must register the queue and send the request again.
-- Writes: any key of the queue.
-- Retry: returns the first response.
local commands = require('commands')
local transaction = require('queue_transaction')

local handlers = {
  create = function(...) require('child_commands').createChildren(...) end,
  enqueue = function(...) require('child_commands').enqueueDeathNotice(...) end,
  cancel = function(...) require('child_commands').cancelChildren(...) end,
  replay = function(...) require('child_commands').replayChildren(...) end,
  changed = function(...) require('child_states').recordChanges(...) end,
  lost = function(...) require('child_states').recordLoss(...) end,
  confirmed = function(...) require('child_states').recordConfirmation(...) end,
}
local FOR_PARENT = {changed = true, lost = true, confirmed = true}

-- Returns the messages that have not been applied, each with its `source` and `part`, and the new sequence of each stream.
local function readNewMessages(queue, request)
  local messages, sequenceByStream, argument = {}, {}, request.firstField
  for _, stream in ipairs(request.streams) do
    local applied = sequenceByStream[stream.name] or tonumber(commands.run('HGET', queue.prefix .. KEY.deliveries, stream.name)) or 0
    for i, sequence in ipairs(stream.sequences) do
      if sequence > applied then
        applied = sequence
        for _, message in ipairs((select(2, cmsgpack.unpack_one(ARGV[argument], 4)))) do
          message.source, message.part = stream.source, stream.parts[i]
          messages[#messages + 1] = message
        end
      end
      argument = argument + 1
    end
    sequenceByStream[stream.name] = applied
  end
  return messages, sequenceByStream
end

local function preload(queue, messages)
  local parentIds, keys, prefixes = {}, {}, {}
  for _, message in ipairs(messages) do
    if FOR_PARENT[message.type] then
      parentIds[#parentIds + 1], keys[#keys + 1] = message.parent, message.key
    else
      prefixes[#prefixes + 1] = message.prefix
    end
  end
  if parentIds[1] then
    require('jobs').load(queue, parentIds)
    require('workflow_entries').load(queue, parentIds, keys)
  end
  if prefixes[1] then require('parent_links').load(queue, prefixes) end
end

local function deliverMessages(request)
  local queue = transaction.open(request.queue)
  local messages, sequenceByStream = readNewMessages(queue, request)
  preload(queue, messages)
  for _, message in ipairs(messages) do handlers[message.type](queue, message) end
  for name, sequence in pairs(sequenceByStream) do
    commands.write('HSET', queue.prefix .. KEY.deliveries, name, string.format('%d', sequence))
  end
  if request.registered then require('queue_state').markRegistered(queue) end
  local response = {unregistered = not queue.meta.listed and queue.totals.enqueued > 0 or nil}
  transaction.notifyAndCommit(queue)
  return response, response, #messages
end

return require('multi_queue').applyOnce(deliverMessages)
