@import dev.windlass.api.dashboard.JobListing
@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.job.JobState
@param PageRequest page
@param JobListing listing
@for(var job : listing.jobs())
  <tr>
    <td class="tick">@if(page.canChange(job.queue()))<input type="checkbox" name="id.${job.id()}" aria-label="Select ${job.id()}">@endif</td>
    <td>
      <div class="line"><a class="id" href="${page.href("/jobs/" + job.id())}"><strong>${job.queue()}</strong>${job.id().substring(job.queue().length())}</a> <code class="muted">${formatPrefix(job.payload(), 160)}</code></div>
      @if(job.state() != JobState.SUCCEEDED && !formatFailure(job).isEmpty())<div class="line error">${formatFailure(job)}</div>@endif
    </td>
    <td class="state">@template.jobBadge(job)</td>
    <td class="number tries">${getAttemptCount(job)}</td>
    <td class="number when">@template.time(page = page, at = job.finishedAt() == null ? job.runAt() : job.finishedAt())</td>
  </tr>
@endfor
@if(listing.nextUrl() != null)
  <tr class="end"><td colspan="5">
    <a class="more" href="${page.href(listing.nextUrl())}" hx-get="${page.href(listing.nextUrl())}" hx-trigger="${listing.autoContinue() ? "load, click" : "click"}" hx-sync="this:drop" hx-target="closest tr" hx-swap="outerHTML">${listing.autoContinue() ? "Searching…" : listing.jobs().isEmpty() ? "There is more to search. Continue" : "Show more"}</a>
  </td></tr>
@else
  <tr class="end"><td colspan="5"><span class="more">${listing.rowCount() == 0 ? "No job matches." : "That is all: " + formatCount(listing.rowCount(), "job") + "."}</span></td></tr>
@endif
