@import dev.windlass.queue.QueueInfo
@param QueueInfo queue
@template.limitBadges(queue.paused(), queue.heldUntil(), queue.circuit())
