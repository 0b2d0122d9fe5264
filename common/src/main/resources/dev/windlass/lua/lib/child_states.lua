-- Applies the messages that a queue of children sends to their parent. A batch records each child's state as one letter in a
-- page, and derives its counts from the changes of those letters, so a repeated report changes nothing.
local childBatches = require('child_batches')
local entries = require('workflow_entries')
local jobs = require('jobs')
local PAGE_SIZE = require('workflow_limits').PAGE_SIZE

local childStates = {}
local LETTER_OF_STATE = {unfinished = 117, succeeded = 115, dead = 100, cancelled = 99}
local STATE_OF_LETTER = {[115] = 'succeeded', [100] = 'dead', [99] = 'cancelled'}

-- A message for a job that has since been deleted or restarted has no entry.
local function findEntry(queue, message)
  local job = jobs.get(queue, message.parent)
  local entry = job and entries.find(queue, job, message.key)
  if entry and entry.prefix == message.prefix then return job, entry end
end

local function loadPage(queue, job, key, entry, number)
  local pages, field = queue.workflowEntries.pages, entries.getPageField(job, key, number)
  local page = pages[field] or {string.byte(require('commands').run('HGET', queue.prefix .. KEY.attemptData, field) or '', 1, -1)}
  for position = #page + 1, math.min(PAGE_SIZE, entry.total - number * PAGE_SIZE) do page[position] = LETTER_OF_STATE.unfinished end
  pages[field] = page
  return page
end

local function moveCount(entry, from, to)
  if from then entry[from] = entry[from] > 1 and entry[from] - 1 or nil end
  if to ~= 'unfinished' then entry[to] = (entry[to] or 0) + 1 end
end

-- A success is final, and a loss changes only the children that were unfinished.
local function canChange(from, isLoss)
  return not from or not (isLoss or from == 'succeeded')
end

local function updatePages(queue, job, entry, message, isLoss)
  local letter, pageNumber, page = LETTER_OF_STATE[message.state], nil, nil
  for _, index in ipairs(message.indexes) do
    local position = index % PAGE_SIZE + 1
    if (index - position + 1) / PAGE_SIZE ~= pageNumber then
      pageNumber = (index - position + 1) / PAGE_SIZE
      page = loadPage(queue, job, message.key, entry, pageNumber)
    end
    local from = STATE_OF_LETTER[page[position]]
    if page[position] and canChange(from, isLoss) then
      moveCount(entry, from, message.state)
      page[position] = letter
    end
  end
end

local function updateSingleChild(queue, job, entry, message, isLoss)
  local from = entry.succeeded and 'succeeded' or entry.dead and 'dead' or entry.cancelled and 'cancelled' or nil
  if not canChange(from, isLoss) then return end
  moveCount(entry, from, message.state)
  if entry.reason or message.reason then entry.reason = message.reason end
  if message.result and entries.canStoreValue(job, message.result) then
    entries.setValue(queue, job, message.key, entry, message.result)
  elseif message.result then
    entry.reason = 'result-too-large'
  end
end

local function applyChanges(queue, message, isLoss)
  local job, entry = findEntry(queue, message)
  if not job then return end
  if childBatches.hasPages(entry) then updatePages(queue, job, entry, message, isLoss) else updateSingleChild(queue, job, entry, message, isLoss) end
  childBatches.saveEntry(queue, job, message.key, entry)
  if message.state ~= 'unfinished' or entry.kind == 'detached' then return end
  -- A dead child has been replayed, so its parent may have died of it, or be about to.
  if job.state == 'running' then return require('suspension').notify(queue, job, message.key) end
  if job.reason == 'child-failed' and not (entry.handledCounts or entry.cancelRequested) then
    require('job_replay').replayJob(queue, job, {keepsChildrenDead = true})
  end
  require('workflow_end').unwindAgain(queue, job, false)
end

-- The message has the children's indexes and their state, and a single child's result or reason.
function childStates.recordChanges(queue, message)
  applyChanges(queue, message, false)
end

-- The message has the indexes of children that do not exist. After their queue's deletion it has instead how many had been
-- `created`, and each of its parts is one page.
function childStates.recordLoss(queue, message)
  message.state, message.indexes = 'cancelled', message.indexes or {}
  for index = (message.part - 1) * PAGE_SIZE, math.min(message.part * PAGE_SIZE, message.created or 0) - 1 do
    table.insert(message.indexes, index)
  end
  applyChanges(queue, message, true)
end

function childStates.recordConfirmation(queue, message)
  local job, entry = findEntry(queue, message)
  if not (job and entry.confirmations) then return end
  entry.confirmations = entry.confirmations > 1 and entry.confirmations - 1 or nil
  childBatches.saveEntry(queue, job, message.key, entry)
end

return childStates
