-- Stores what a running attempt saves. attempt/save_attempt_data.lua describes an update.
local attemptData = require('attempt_data')
local call = require('call')
local jobs = require('jobs')

local attemptUpdates = {}
local MAX_LOG_BYTES = 64 * 1024
local REPLACED_KINDS = {'checkpoint', 'progress', 'log'}

-- Keeps the newest whole lines.
local function appendToLog(queue, job, lines)
  local stored = job.log and require('commands').run('HGET', queue.prefix .. KEY.attemptData, attemptData.getField(job.id, 'log'))
  local log = (stored or '') .. lines
  if #log <= MAX_LOG_BYTES then return log end
  return string.sub(log, string.find(log, '\n', #log - MAX_LOG_BYTES, true) + 1)
end

function attemptUpdates.apply(queue, job, update)
  if update.confirm then
    job.confirmed = true
    jobs.save(queue, job)
  end
  for i = 1, update.steps and #update.steps or 0 do
    job.steps = (job.steps or 0) + 1
    attemptData.set(queue, job, attemptData.getField(job.id, 'step', job.steps), update.steps[i])
  end
  if not (update.checkpoint or update.progress or update.log) then return end
  if update.log then update.log = not call.outOfMemory and appendToLog(queue, job, update.log) or nil end
  for _, kind in ipairs(REPLACED_KINDS) do
    if update[kind] then
      attemptData.set(queue, job, attemptData.getField(job.id, kind), update[kind], job[kind])
      job[kind] = true
    end
  end
end

return attemptUpdates
