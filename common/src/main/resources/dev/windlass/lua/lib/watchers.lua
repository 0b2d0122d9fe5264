-- Notifies the clients that wait for jobs to end.
local call = require('call')
local commands = require('commands')

local watchers = {}

-- Call this only while `meta.watched` is set.
function watchers.addEndedJob(queue, id)
  queue.endedWatchedIds = queue.endedWatchedIds or {}
  table.insert(queue.endedWatchedIds, id)
end

function watchers.flush(queue)
  local key, endedIds, watchedIds = queue.prefix .. KEY.watched, queue.endedWatchedIds, {}
  for i, watched in ipairs(commands.run('SMISMEMBER', key, unpack(endedIds))) do
    if watched == 1 then
      watchedIds[#watchedIds + 1] = endedIds[i]
      commands.write('SREM', key, endedIds[i])
    end
  end
  if #watchedIds == 0 then return end
  queue.meta.watchedEndedAt = call.now
  call.publish('ended', table.concat(watchedIds))
  if commands.run('EXISTS', key) == 0 then queue.meta.watched = nil end
end

return watchers
