@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.job.Page
@import dev.windlass.schedule.ScheduleInfo
@param PageRequest page
@param Page<ScheduleInfo> schedules
@param boolean schedulerAlive
@template.layout(page = page, title = "Schedules", section = "/schedules", content = @`
  <div class="title">
    <h1>Schedules</h1>
    <div class="actions">
      @template.search(page, "Filter by name or queue")
      @if(page.canChange())<a class="button" href="${page.href("/new-schedule")}">New schedule</a>@endif
    </div>
  </div>
  @template.live(page = page, content = @`
    @if(schedules.items().isEmpty() && !page.url().query().isEmpty())
      @template.noMatch(page)
    @elseif(schedules.items().isEmpty())
      @template.empty(title = "No schedules", content = @`
        <p>A schedule enqueues a job by a cron expression, at a fixed rate, or some time after its last run.</p>
        <pre>windlass schedules set nightly --queue backup --cron '0 3 * * *'</pre>
      `)
    @else
      @if(!schedulerAlive)@template.noScheduler()@endif
      <div class="card scroll">
        <table class="stack">
          <thead><tr><th>Schedule</th><th>When</th><th>Queue</th><th class="number">Next</th><th class="number">Last success</th></tr></thead>
          <tbody>
          @for(var schedule : schedules.items())
            <tr>
              <td class="identifier"><a class="name" href="${page.href("/schedules/" + schedule.id())}">${schedule.id()}</a>
                @if(schedule.paused())@template.badge("paused")@endif
                @for(var problem : schedule.troubles())<span class="badge warning" title="${problem.problem()}">${problem.kind().toString()}</span>@endfor
              </td>
              <td class="words">@if(schedule.explanation() == null)<span class="error">${schedule.error()}</span>@else${schedule.explanation().when()}@endif</td>
              <td class="identifier"><a href="${page.href("/queues/" + schedule.queue())}">${schedule.queue()}</a></td>
              <td class="number" data-label="Next">@template.time(page, schedule.nextRunAt())</td>
              <td class="number" data-label="Last success">@template.time(page, schedule.lastSuccessAt())</td>
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
      <nav class="pager" aria-label="Pages">
        @if(page.url().has("cursor"))<a class="button" href="${page.href(page.url().with("cursor", null))}">First</a>@endif
        @if(schedules.next() != null)<a class="button" href="${page.href(page.url().with("cursor", schedules.next()))}">Next</a>@endif
      </nav>
    @endif
  `)
`)
