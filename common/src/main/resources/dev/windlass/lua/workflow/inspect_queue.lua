-- What may show that a queue's workflows have stalled. Read-only.
-- Request: suspendedBefore, a time.
-- Response: outboxSince, since when the outbox has had entries and delivered none; parentIds, those of the longest
--   suspended jobs without a deadline that have unfinished children and were suspended before that time.
local call = require('call')

local queue, parentIds = require('queue_state').open(call.scope), {}
local min = '[' .. require('index_entry').formatNumber(NEVER)
local entries = redis.call('ZRANGEBYLEX', queue.prefix .. KEY.suspended, min, '+', 'LIMIT', '0', SLOW_BATCH_SIZE)
for _, job in ipairs(require('jobs').getAll(queue, entries, 'suspended')) do
  if job.children and job.due < call.request.suspendedBefore then parentIds[#parentIds + 1] = job.id end
end
return call.respond({outboxSince = queue.meta.outboxSince, parentIds = parentIds})
