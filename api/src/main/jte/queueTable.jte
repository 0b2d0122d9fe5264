@import dev.windlass.api.dashboard.QueueColumn
@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.queue.QueueInfo
@import java.util.List
@param PageRequest page
@param List<QueueInfo> queues
!{var list = page.url().withPath("/queues").with("from", null).with("window", null).with("findings", null);}
<div class="card scroll">
<table class="stack figures">
  <thead><tr>
    <th><a href="${page.href(list.with("sort", null))}">Queue</a></th>
    @for(var column : QueueColumn.values())
      <th class="number" aria-sort="${list.get("sort").equals(column.word()) ? "descending" : null}"><a href="${page.href(list.with("sort", column.word()))}">${column.title()}</a></th>
    @endfor
  </tr></thead>
  <tbody>
  @for(var queue : queues)
    <tr>
      <td class="identifier"><a class="name" href="${page.href("/queues/" + queue.name())}">${queue.name()}</a> @template.queueBadges(queue)</td>
      @for(var column : QueueColumn.states())
        <td class="number" data-label="${column.title()}">@if(column.of(queue) == 0)<span class="zero">0</span>@else<a class="count ${column.word()}" href="${page.href(column.getJobsUrl(queue.name()))}">${formatNumber(column.of(queue))}</a>@endif</td>
      @endfor
      <td class="number" data-label="Oldest wait">@if(queue.oldestWaitingMs() == 0)<span class="zero">–</span>@else${formatElapsed(queue.oldestWaitingMs())}@endif</td>
      <td class="number" data-label="Workers"><span class="${queue.workers() > 0 ? null : queue.counts().waiting() > 0 ? "count dead" : "zero"}">${queue.workers()}</span></td>
    </tr>
  @endfor
  </tbody>
</table>
</div>
