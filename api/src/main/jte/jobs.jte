@import dev.windlass.api.auth.Role
@import dev.windlass.api.dashboard.FormField
@import dev.windlass.api.dashboard.PageUrl
@import dev.windlass.api.dashboard.JobListing
@import dev.windlass.api.dashboard.QueueColumn
@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.JobActionLabel
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.queue.QueueInfo
@import java.util.List
@param PageRequest page
@param List<String> names
@param List<QueueInfo> chosen
@param List<JobActionLabel> actions
@param JobListing listing
!{var filter = page.url().toJobFilter(); var state = filter.get("state");}
@template.layout(page = page, title = "Jobs", section = "/jobs", fields = FormField.JOB_FILTER, content = @`
  <div class="title">
    <h1>Jobs</h1>
    <div class="actions">
      @if(page.canChange())<a class="button" href="${page.href(PageUrl.of("/erase").with("tag", filter.get("tag")))}">Erase by tag</a>@endif
      @if(page.principal().hasRole(Role.ENQUEUE))<a class="button" href="${page.href(PageUrl.of("/enqueue").with("queue", filter.get("queue")))}">Enqueue</a>@endif
    </div>
  </div>
  <nav class="tabs" aria-label="States">
    <a href="${page.href(filter.with("state", null))}" aria-current="${state.isEmpty() ? "true" : null}">All</a>
    @for(var column : QueueColumn.states())
      <a href="${page.href(filter.with("state", column.word()))}" aria-current="${state.equals(column.word()) ? "true" : null}">${column.word()} @if(!chosen.isEmpty())<span>${formatNumber(column.sum(chosen))}</span>@endif</a>
    @endfor
    @for(var ended : List.of("succeeded", "cancelled"))
      <a href="${page.href(filter.with("state", ended))}" aria-current="${state.equals(ended) ? "true" : null}">${ended}</a>
    @endfor
  </nav>
  @template.jobFilter(page, names)
  @if(listing == null)
    <p class="muted">Correct the filter to list jobs.</p>
  @elseif(!listing.isEmpty())
    @template.jobTable(page, listing, actions)
  @elseif(names.isEmpty())
    @template.noQueues(page)
  @else
    @template.empty(title = state.isEmpty() ? "No job matches" : "No " + state + " job matches", content = @`
      <p>Succeeded and cancelled jobs stay only for a while.</p>
      @if(!filter.query().isEmpty())<a class="button" href="${page.href("/jobs")}">Clear the filter</a>@endif
    `)
  @endif
`)
