-- A job's total deadline. `deadline` is the job's own duration, which overrides the queue's, and `deadlineAt` is the time
-- after which no attempt starts. The index of expiring jobs enforces it through `expires`.
local queueState = require('queue_state')

local deadlines = {}

-- Starts the deadline at `time` unless it has started, and limits the job's expiry to it.
function deadlines.apply(queue, job, time)
  job.deadlineAt = job.deadlineAt or time + (job.deadline or queue.rules.deadline)
  job.expires, job.dropStatusWhenDue = math.min(job.expires or NEVER, job.deadlineAt), nil
  queueState.requireFormat(queue, 2)
end

return deadlines
