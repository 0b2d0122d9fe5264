-- One page of the jobs that Redis lists as a worker's. Read-only.
-- Request: worker, cursor.
-- Response: marks, as id, mark, id, mark...; cursor, which is absent after the last page.
local call = require('call')
local claimToken = require('claim_token')

local queue = require('queue_state').open(call.scope)
local page, marks = redis.call('HSCAN', queue.prefix .. KEY.running, call.request.cursor, 'COUNT', BATCH_SIZE), {}
for i = 1, #page[2], 2 do
  if claimToken.getWorker(page[2][i + 1]) == call.request.worker then
    marks[#marks + 1] = page[2][i]
    marks[#marks + 1] = page[2][i + 1]
  end
end
return call.respond({marks = marks, cursor = page[1] ~= '0' and page[1] or nil})
