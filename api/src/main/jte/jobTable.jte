@import dev.windlass.api.dashboard.JobListing
@import dev.windlass.api.dashboard.JobActionLabel
@import dev.windlass.api.dashboard.PageRequest
@import java.util.List
@param PageRequest page
@param JobListing listing
@param List<JobActionLabel> actions
!{var filter = page.url().toJobFilter(); var bulk = page.href(filter.withPath("/bulk")); boolean dead = filter.path().equals("/dlq");}
!{boolean changes = filter.has("queue") ? page.canChange(filter.get("queue")) : page.canChange();}
<section class="card list">
  <div class="toolbar">
    <div class="actions when-selected">
      <strong id="selected" aria-live="polite"></strong>
      @if(changes)
        @for(var action : actions)
          <button type="submit" form="selection" name="action" value="${action.formValue()}" class="${action.isDestructive() ? "danger" : null}">${action.describe("selected")}</button>
        @endfor
      @endif
    </div>
    @template.postForm(page = page, action = bulk, cssClass = "actions unless-selected", content = @`
      <input type="hidden" name="all" value="true">
      <span class="muted">${!filter.query().isEmpty() ? "All that match" : dead ? "All dead jobs" : "Queue by queue. Choose a state or a queue to narrow it down."}</span>
      @if(dead)<a class="button" href="${page.href(filter.withPath("/dlq/export"))}" download>Export</a>@endif
      @if(changes && (dead || !filter.query().isEmpty()))
        @for(var action : actions)
          <button name="action" value="${action.formValue()}" class="${action.isDestructive() ? "danger" : null}">${action.describe("all")}</button>
        @endfor
      @endif
    `)
  </div>
  @template.postForm(page = page, action = bulk, id = "selection", content = @`
    <table class="jobs ${dead ? "of-dead" : "of-any"}">
      <thead><tr>
        <th class="tick">@if(changes)<input type="checkbox" id="every" aria-label="Select every job shown">@endif</th>
        <th>Job</th><th class="state">State</th><th class="number tries">Attempts</th><th class="number when">${dead ? "Died" : "Due or ended"}</th>
      </tr></thead>
      <tbody>
        @template.jobRows(page, listing)
      </tbody>
    </table>
  `)
</section>
