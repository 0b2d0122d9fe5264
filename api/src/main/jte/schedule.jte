@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.schedule.ScheduleInfo
@import dev.windlass.schedule.Tick
@import java.util.List
@param PageRequest page
@param ScheduleInfo schedule
@param List<Tick> ticks
@param boolean schedulerAlive
!{var id = schedule.id(); var explanation = schedule.explanation();}
@template.layout(page = page, title = id, section = "/schedules", content = @`
  @template.live(page = page, content = @`
    <div class="title">
      <h1><a href="${page.href("/schedules")}">Schedules</a> ${id} @if(schedule.paused())@template.badge("paused")@endif</h1>
      @if(page.canChange(schedule.queue()))
        <div class="actions">
          @template.button(page = page, action = "run-now", label = "Run now")
          @template.button(page, schedule.paused() ? "resume" : "pause", schedule.paused() ? "Resume" : "Pause", schedule.paused())
          <a class="button" href="${page.href("/schedules/" + id + "/backfill")}">Backfill</a>
          <a class="button" href="${page.href("/schedules/" + id + "/edit")}">Edit</a>
          @template.confirm(page = page, id = "delete", label = "Delete", question = "Delete the schedule " + id + "?", content = @`<p>Its history is deleted too. Runs that are already enqueued continue.</p>`)
        </div>
      @endif
    </div>
    @if(!schedulerAlive)@template.noScheduler()@endif
    @if(!schedule.troubles().isEmpty())
      <ul class="card">
        @for(var problem : schedule.troubles())
          @template.finding(severity = "warning", subject = problem.kind().toString(), problem = problem.problem(), fix = problem.fix())
        @endfor
      </ul>
    @endif
    <div class="columns">
      <div>
        <section class="card">
          <h2>${explanation == null ? "It cannot be evaluated" : explanation.when()}</h2>
          <dl>
            @template.fact("Error", schedule.error())
            @if(schedule.cron() != null)<dt>Cron</dt><dd><code>${schedule.cron()}</code></dd>@endif
            <dt>Queue</dt><dd><a href="${page.href("/queues/" + schedule.queue())}">${schedule.queue()}</a></dd>
            <dt>Last success</dt><dd>@template.time(page, schedule.lastSuccessAt())</dd>
            @if(!schedule.next().isEmpty())
              <dt>Next</dt>
              <dd>@for(var next : schedule.next())<p>${formatTick(next)} <span class="muted nowrap">@template.time(page, next.toInstant())</span></p>@endfor</dd>
            @endif
            @template.fact("Declared by", schedule.owner())
          </dl>
        </section>
        @if(ticks.isEmpty())
          @template.empty(title = "No ticks yet", content = @`<p>The latest 100 show here, skipped and missed ones included.</p>`)
        @else
          <section class="card scroll">
            <table>
              <thead><tr><th>Recent ticks</th><th>Outcome</th><th class="number">Took</th></tr></thead>
              <tbody>
              @for(var tick : ticks)
                <tr>
                  <td class="nowrap">@if(tick.jobId() == null)${formatTick(tick.scheduledFor())}@else<a href="${page.href("/jobs/" + tick.jobId())}">${formatTick(tick.scheduledFor())}</a>@endif</td>
                  <td>@template.badge(tick.outcome()) <span class="muted">${tick.reason()} ${tick.kind() == Tick.Kind.SCHEDULE ? "" : tick.kind().toString()}</span></td>
                  <td class="number">${tick.durationMs() == null ? "" : formatElapsed(tick.durationMs())}</td>
                </tr>
              @endfor
              </tbody>
            </table>
          </section>
        @endif
      </div>
      <div>
        @if(explanation != null)
          <section class="card">
            <h2>What happens if</h2>
            <dl>
              @template.fact("A run is slow", explanation.ifSlow())
              @template.fact("A run fails", explanation.ifFails())
              @template.fact("A tick is missed", explanation.ifMissed())
              @template.fact("Clocks change", explanation.clockChanges())
            </dl>
          </section>
        @endif
        @template.json("Payload", schedule.payload())
      </div>
    </div>
  `)
`)
