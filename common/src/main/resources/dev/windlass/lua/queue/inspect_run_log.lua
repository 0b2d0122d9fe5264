-- The state of a queue's run log stream. Read-only.
-- Response: used, if the queue has or had the setting; oldestSequence, of the first entry that no writer has acknowledged, which
--   is its time in microseconds.
local call = require('call')

local queue, target = require('queue_state').open(call.scope), require('run_log').TARGET
local member = redis.call('ZRANGEBYLEX', queue.prefix .. KEY.outbox, '[' .. target .. ' ', '(' .. target .. '!', 'LIMIT', '0', '1')[1]
return call.respond({
  used = queue.rules.runLog or queue.meta.hasRunLog,
  oldestSequence = member and tonumber(string.match(member, ' (%x+)'), 16),
})
