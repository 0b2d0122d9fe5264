@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.api.dashboard.WorkflowView
@import dev.windlass.flow.Flow
@import dev.windlass.job.JobInfo
@import dev.windlass.job.Page
@param PageRequest page
@param Page<JobInfo> flows
@template.layout(page = page, title = "Flows", section = "/flows", content = @`
  <div class="title">
    <h1>Flows</h1>
    @if(!flows.items().isEmpty())<a class="button" href="${page.href("/jobs?queue=" + Flow.QUEUE)}">Search or change many</a>@endif
  </div>
  @if(flows.items().isEmpty() && flows.next() == null)
    @template.empty(title = "There are no flows", content = @`
      <p>A flow is a graph of jobs, batches and signals.</p>
      <pre>windlass flows start month-end.yaml</pre>
    `)
  @else
    <div class="card scroll">
      <table class="stack">
        <thead><tr><th>Flow</th><th>State</th><th class="number">Created</th><th class="number">Ended</th></tr></thead>
        <tbody>
        @for(var flow : flows.items())
          <tr>
            <td class="identifier">
              <a class="name" href="${page.href("/jobs/" + flow.id())}"><bdi>${WorkflowView.findFlowName(flow)}</bdi> <span class="muted">${flow.id()}</span></a>
              @if(flow.reason() != null)<div class="error">${formatFailure(flow)}</div>@endif
            </td>
            <td>@template.jobBadge(flow)</td>
            <td class="number" data-label="Created">@template.time(page, flow.createdAt())</td>
            <td class="number" data-label="Ended">@template.time(page, flow.finishedAt())</td>
          </tr>
        @endfor
        </tbody>
      </table>
    </div>
    @template.cursorPager(page, flows.next())
  @endif
`)
