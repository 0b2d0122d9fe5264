@import dev.windlass.api.dashboard.QueueColumn
@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.queue.QueueInfo
@import java.util.List
@import dev.windlass.api.dashboard.PageRequest
@param PageRequest page
@param List<QueueInfo> queues
@param String queue = null
<div class="tiles">
  @for(var column : QueueColumn.states())
    <a class="card tile" href="${page.href(column.getJobsUrl(queue))}"><span class="dot ${column.word()}">${column.title()}</span><strong>${formatNumber(column.sum(queues))}</strong></a>
  @endfor
  !{long oldest = queues.stream().mapToLong(QueueInfo::oldestWaitingMs).max().orElse(0);}
  <a class="card tile" href="${queue == null ? page.href("/queues?sort=oldest-wait") : page.href(QueueColumn.WAITING.getJobsUrl(queue))}"><span>Oldest wait</span><strong>${oldest == 0 ? "–" : formatElapsed(oldest)}</strong></a>
</div>
