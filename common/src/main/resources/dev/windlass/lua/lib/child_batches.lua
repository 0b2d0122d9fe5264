-- A parent's entries for its children. A single child and a compensation are batches of one. An entry is
-- {kind, name, prefix, queue, total, succeeded, dead, cancelled, started, open, heldParts, confirmations, changedAt, ...}.
-- Children are counted here before the message that creates them is stored.
local call = require('call')
local entries = require('workflow_entries')
local limits = require('workflow_limits')
local outbox = require('outbox')

local childBatches = {}
local HAS_PAGES = {batch = true, openBatch = true}

function childBatches.hasPages(entry)
  return HAS_PAGES[entry.kind]
end

local function isComplete(entry)
  return entry.started and not entry.open and not entry.confirmations
    and entry.total == (entry.succeeded or 0) + (entry.dead or 0) + (entry.cancelled or 0)
end

function childBatches.createEntry(queue, job, key, description)
  -- Listing the fields that are set later spares the table a rehash.
  local entry = {
    kind = description.kind, name = description.name, prefix = description.prefix, total = 0, changedAt = call.now,
    open = description.kind == 'openBatch' or nil, queue = nil, started = nil, complete = nil,
  }
  if HAS_PAGES[entry.kind] then job.batches = entries.withKey(job.batches, key, true) end
  entries.add(queue, job, key, entry)
  return entry
end

-- Saves a changed entry, and resumes the job if it waits for the entry.
function childBatches.saveEntry(queue, job, key, entry)
  entry.complete, entry.changedAt = isComplete(entry) or nil, call.now
  if entry.kind ~= 'detached' then
    job.children = entries.withKey(job.children, key, entry.started and not entry.complete)
    if entry.dead or job.deadChildren then
      job.deadChildren = entries.withKey(job.deadChildren, key, entry.dead and entry.kind ~= 'compensation')
    end
  end
  entries.save(queue, job, key, entry)
  if entry.complete then require('suspension').notify(queue, job, key) end
end

-- The message that creates the entry's next children.
function childBatches.createMessageForJobs(job, key, entry, packedJobs)
  local single = not HAS_PAGES[entry.kind] or nil
  return {type = 'create', parent = job.id, key = key, prefix = entry.prefix, first = entry.total, jobs = packedJobs, single = single}
end

-- Returns why `part`, which is {queue, jobs, count, cost}, cannot be added, if so.
function childBatches.findRejection(entry, part)
  if part.count == 0 then return end
  if (entry.queue or part.queue) ~= part.queue then return 'other-queue' end
  if entry.total + part.count > limits.MAX_BATCH_SIZE then return 'batch-full' end
  if (entry.heldParts or 0) >= limits.MAX_HELD_PARTS and not part.start then return 'too-many-parts' end
end

-- Adds a part, and holds it unless the entry has started.
function childBatches.addJobs(queue, job, key, entry, part)
  if part.count > 0 then
    local message, weight = childBatches.createMessageForJobs(job, key, entry, part.jobs), 3 + part.cost + #part.jobs / 1024
    entry.queue, entry.total = part.queue, entry.total + part.count
    if entry.started then
      outbox.append(queue, entry.queue, message, weight)
    else
      entry.heldParts = (entry.heldParts or 0) + 1
      outbox.hold(queue, entry.prefix, entry.heldParts, message, weight)
    end
  end
  childBatches.saveEntry(queue, job, key, entry)
end

-- Enqueues the held jobs. The caller saves the entry.
function childBatches.start(queue, entry)
  if entry.heldParts then outbox.releaseHeld(queue, entry.queue, entry.prefix, entry.heldParts) end
  entry.started, entry.heldParts = true, nil
end

-- Sends 'cancel' or 'replay' to the children. The entry is incomplete until their queue confirms that it has applied the
-- command, and by then the parent has every state that was reported before.
local function sendCommand(queue, job, key, entry, command)
  if entry.started and entry.total > 0 then
    local message, partSize = {type = command, parent = job.id, key = key, prefix = entry.prefix}, SLOW_BATCH_SIZE
    message.total, message.partSize, entry.confirmations = entry.total, partSize, (entry.confirmations or 0) + 1
    outbox.appendParts(queue, entry.queue, message, math.ceil(entry.total / partSize), BATCH_SIZE / partSize * math.min(entry.total, partSize))
  end
  childBatches.saveEntry(queue, job, key, entry)
end

function childBatches.cancelBatch(queue, job, key, entry)
  if entry.cancelRequested then return end
  entry.cancelRequested, entry.open = true, nil
  if entry.complete and not entry.dead then return entries.save(queue, job, key, entry) end
  sendCommand(queue, job, key, entry, 'cancel')
end

-- Cancels the job's unfinished attached children, and prevents the replay of its dead ones.
function childBatches.cancelAll(queue, job)
  for _, key in ipairs(entries.listKeys((job.children or '') .. (job.deadChildren or ''))) do
    local entry = entries.find(queue, job, key)
    if entry then childBatches.cancelBatch(queue, job, key, entry) else job.children = entries.withKey(job.children, key, false) end
  end
end

-- Replays the dead children whose failure the handler has not handled.
function childBatches.replayDeadChildren(queue, job)
  for _, key in ipairs(entries.listKeys(job.deadChildren)) do
    local entry = entries.find(queue, job, key)
    if entry and not (entry.handledCounts or entry.cancelRequested) then sendCommand(queue, job, key, entry, 'replay') end
  end
end

return childBatches
