-- Tells the run log's writer to delete the queue's rows that have a tag, including those that it has yet to write.
-- Request: tag.
-- Response: empty.
-- Writes: meta, outbox, outboxEntries, and what cleanup writes.
-- Retry: returns the first response.
return require('queue_transaction').applyOnce(function(queue)
  require('run_log').append(queue, {erasedTag = require('call').request.tag}, 0)
  return {}
end)
