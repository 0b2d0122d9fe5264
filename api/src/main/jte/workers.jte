@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.Slice
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.queue.WorkerInfo
@import java.util.Comparator
@param PageRequest page
@param Slice<WorkerInfo> workers
@template.layout(page = page, title = "Workers", section = "/workers", content = @`
  <div class="title">
    <h1>Workers</h1>
    @template.search(page, "Filter by host or queue")
  </div>
  @if(page.url().has("queue"))
    <p class="chosen"><span class="muted">Queue</span> <code>${page.url().get("queue")}</code> <a href="${page.href(page.url().with("queue", null))}">Any queue</a></p>
  @endif
  @template.live(page = page, content = @`
    @if(workers.total() > 0)
      <div class="card scroll">
        <table class="stack">
          <thead><tr><th>Worker</th><th>Load</th><th class="number">Loop lag</th><th>Queues</th><th class="number">Started</th><th class="number">Seen</th></tr></thead>
          <tbody>
          @for(var worker : workers.items())
            !{boolean pullsOverHttp = worker.id().contains("@");}
            <tr>
              <td class="identifier">
                <span class="name">${worker.id()}</span> @if(worker.draining())@template.badge("draining")@endif
                <div class="muted">${pullsOverHttp ? "Pulls over HTTP" : worker.host() + ", process " + worker.pid()}</div>
                @for(var job : worker.stuck())<div>@template.badge("stuck") <a href="${page.href("/jobs/" + job)}">${job}</a></div>@endfor
              </td>
              <td class="nowrap"><progress class="load" value="${worker.running()}" max="${worker.capacity()}" aria-hidden="true"></progress> ${formatNumber(worker.running())} <span class="muted">of ${formatNumber(worker.capacity())}</span></td>
              <td class="number" data-label="Loop lag">@if(pullsOverHttp)<span class="zero">–</span>@else<span class="${worker.loopLagMs() >= 100 ? "count retrying" : null}">${worker.loopLagMs()}ms</span>@endif</td>
              <td class="words">
                @for(var load : worker.queues().stream().sorted(Comparator.comparingInt(WorkerInfo.Load::running).reversed()).limit(8).toList())
                  <a class="chip" href="${page.href("/queues/" + load.name())}">${load.name()} <span class="muted">${load.running()}/${load.concurrency()}</span></a>
                @endfor
                @if(worker.queues().size() > 8)<span class="muted">and ${worker.queues().size() - 8} more</span>@endif
              </td>
              <td class="number" data-label="Started">@template.time(page, worker.startedAt())</td>
              <td class="number" data-label="Seen">@template.time(page, worker.seenAt())</td>
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
      @template.pager(page, workers)
    @elseif(page.url().has("q"))
      @template.noMatch(page)
    @else
      @template.empty(title = page.url().has("queue") ? "No worker serves this queue" : "No worker is running", content = @`
        <p>Jobs wait until one starts.</p>
        <pre>windlass worker --config windlass.yaml</pre>
      `)
    @endif
  `)
`)
