@import dev.windlass.api.dashboard.FormField
@import dev.windlass.api.dashboard.JobListing
@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.JobActionLabel
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.dlq.Cause
@import java.util.List
@param PageRequest page
@param List<String> names
@param List<Cause> causes
@param List<JobActionLabel> actions
@param JobListing listing
!{var filter = page.url().toJobFilter(); int shown = Math.min(causes.size(), page.url().has("causes") ? 1000 : 6);}
@template.layout(page = page, title = "Dead letters", section = "/dlq", fields = FormField.JOB_FILTER, content = @`
  <div class="title">
    <h1>Dead letters</h1>
    @if(!causes.isEmpty())<span class="muted">${formatCount(causes.stream().mapToLong(Cause::count).sum(), "job")}, of ${formatCount(causes.size(), "cause")}</span>@endif
  </div>
  @if(causes.isEmpty() && listing != null)
    @template.empty(title = filter.has("queue") ? "No dead jobs in " + filter.get("queue") : "No dead jobs", content = @`
      <p>A job that uses up its attempts, or fails for good, stays here until someone replays or deletes it.</p>
      @if(filter.has("queue"))<a class="button" href="${page.href("/dlq")}">Look in every queue</a>@endif
    `)
  @else
    <nav class="card causes" aria-label="Causes" hidden="${causes.isEmpty()}">
      @for(var cause : causes.subList(0, shown))
        <a href="${page.href(filter.with("queue", cause.queue()).with("cause", cause.cause()))}" aria-current="${cause.cause().equals(filter.get("cause")) ? "true" : null}">
          <strong class="number">${formatNumber(cause.count())}</strong>
          <progress value="${cause.count()}" max="${causes.get(0).count()}" aria-hidden="true"></progress>
          <span class="name line">${cause.queue()}</span>
          <code class="line" title="${cause.cause()}">${cause.cause()}</code>
        </a>
      @endfor
      @if(shown < causes.size())
        <a class="more" href="${page.href(filter.with("causes", "all"))}">${formatCount(causes.size() - shown, "more cause")}</a>
      @endif
    </nav>
    @template.jobFilter(page, names)
    @if(listing == null)
      <p class="muted">Correct the filter to list jobs.</p>
    @elseif(listing.isEmpty())
      @template.noMatch(page)
    @else
      @template.jobTable(page, listing, actions)
    @endif
  @endif
`)
