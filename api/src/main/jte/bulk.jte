@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.FormField
@import dev.windlass.api.dashboard.JobActionLabel
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.api.dashboard.PageUrl
@import dev.windlass.job.BulkChange
@import java.util.List
@param PageRequest page
@param BulkChange change
@param PageUrl list
!{var label = JobActionLabel.of(change.action()); var state = change.state(); boolean selected = state == BulkChange.State.SELECTED;}
!{boolean canChange = page.canChange() && change.queues().stream().allMatch(page::canChange);}
@template.layout(page = page, title = label.describe("jobs"), section = "/bulk", fields = List.of(FormField.PACE), content = @`
  @template.live(page = page, enabled = !selected && !state.finished(), intervalSeconds = 1, content = @`
    <div class="title"><h1><a href="${page.href("/bulk")}">Bulk changes</a> ${label.describe("jobs")} @if(!selected)@template.badge(state)@endif</h1></div>
    <div class="card padded narrow">
      @if(selected)
        <h2>${change.remaining() == 0 ? "No job can be changed" : label.describe(formatCount(change.remaining(), "job")) + "?"}</h2>
      @elseif(state == BulkChange.State.COMPLETED)
        <h2>${label.pastTense} ${formatCount(change.changed(), "job")}</h2>
      @else
        <h2>${label.pastTense} ${formatNumber(change.changed())} of ${formatNumber(change.matched() - change.skipped())}</h2>
        <progress value="${change.changed() + change.skipped()}" max="${change.matched()}" aria-label="Progress"></progress>
      @endif
      @if(state == BulkChange.State.INTERRUPTED)
        <p class="banner warning">The process that ran this change has stopped. An API process resumes it shortly.</p>
      @endif
      @if(change.error() != null)<p class="banner bad">${formatSentence(change.error())}</p>@endif
      <dl>
        <dt>Jobs</dt><dd><code>${change.target()}</code></dd>
        @template.fact(name = "Search", value = list.query().get("contains"))
        @template.fact(name = "Group", value = list.query().get("group"))
        @template.fact(name = "Tag", value = list.query().get("tag"))
        @template.fact(name = "Error text", value = list.query().get("error"))
        <dt>Selected</dt><dd>${formatUtc(change.createdAt())} by ${change.actor()}</dd>
        @template.fact("Pace", change.rate())
        @template.fact("Stopped by", change.stoppedBy())
        @if(change.skipped() > 0)
          <dt>Skipped</dt>
          <dd>${formatCount(change.skipped(), "job")}@for(var reason : change.skipReasons())<p class="muted">${reason}</p>@endfor</dd>
        @endif
      </dl>
      @if(selected && change.remaining() > 0 && canChange)
        @template.postForm(page = page, cssClass = "stacked", content = @`
          <p class="muted">${label.effect} Jobs that match later are not affected.</p>
          @if(!label.isDestructive() && change.remaining() > 1)@template.field(page, FormField.PACE, "")@endif
          <div class="actions">
            <button name="action" value="start" class="${label.isDestructive() ? "primary danger" : "primary"}">${label.describe(formatCount(change.remaining(), "job"))}</button>
            <a class="button" href="${page.href(list)}">Back</a>
          </div>
        `)
      @else
        <div class="actions">
          @if(!selected && !state.finished() && canChange)@template.button(page, "stop", "Stop")@endif
          <a class="button" href="${page.href(list)}">Back to the list</a>
          @if(!selected && !state.finished())<span class="muted">The change continues if you leave this page.</span>@endif
        </div>
      @endif
    </div>
  `)
`)
