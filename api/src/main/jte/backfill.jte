@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.FormField
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.schedule.BackfillPreview
@import dev.windlass.schedule.ScheduleInfo
@import dev.windlass.schedule.Schedules
@import java.util.List
@param PageRequest page
@param ScheduleInfo schedule
@param List<FormField> fields
@param BackfillPreview preview
@template.layout(page = page, title = "Backfill " + schedule.id(), section = "/schedules", fields = fields, content = @`
  <div class="title"><h1>Backfill ${schedule.id()}</h1></div>
  <form class="card padded narrow">
    <p class="muted">
      Enqueues a run for each tick in the range, whether or not the tick has had one, up to ${formatNumber(Schedules.MAX_BACKFILL)}.
      A time with no zone is in <strong>${schedule.zone()}</strong>.
    </p>
    <div class="fields">
      @for(var field : fields)
        @template.field(page, field, page.url().get(field.name()))
      @endfor
    </div>
    <div class="actions"><button class="${preview == null ? "primary" : null}">Preview</button><a class="button" href="${page.href("/schedules/" + schedule.id())}">Back</a></div>
  </form>
  @if(preview != null && preview.runCount() == 0)
    <p class="banner warning narrow">The schedule has no tick in this range.</p>
  @elseif(preview != null)
    @template.postForm(page = page, id = "backfill", cssClass = "card padded narrow", content = @`
      <h2>Enqueue ${formatCount(preview.runCount(), "run")}?</h2>
      <dl>
        @template.fact("Zone", preview.zone())
        @template.fact("First tick", formatTick(preview.first()))
        @template.fact("Last tick", formatTick(preview.last()))
        @template.fact("Queue", schedule.queue())
      </dl>
      <input type="hidden" name="firstTick" value="${preview.first().toInstant().toString()}">
      <input type="hidden" name="lastTick" value="${preview.last().toInstant().toString()}">
      <input type="hidden" name="version" value="${schedule.version()}">
      <div class="actions"><button class="primary">Enqueue ${formatCount(preview.runCount(), "run")}</button></div>
    `)
  @endif
`)
