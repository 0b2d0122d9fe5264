@import dev.windlass.api.auth.Role
@import dev.windlass.api.dashboard.FormField
@import dev.windlass.api.dashboard.ChartModel
@import dev.windlass.api.dashboard.PageUrl
@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.check.Finding
@import dev.windlass.queue.GroupInfo
@import dev.windlass.queue.QueueInfo
@import dev.windlass.queue.QueueSources
@import java.util.List
@param PageRequest page
@param QueueInfo queue
@param QueueSources sources
@param List<Finding> findings
@param List<ChartModel> plots
@param List<FormField> fields
@param List<GroupInfo> groups
!{var name = queue.name();}
@template.layout(page = page, title = name, section = "/queues", fields = fields, content = @`
  @template.live(page = page, content = @`
    <div class="title">
      <h1><a href="${page.href("/queues")}">Queues</a> ${name} @template.queueBadges(queue)</h1>
      <div class="actions">
        @if(page.principal().hasRole(Role.ENQUEUE, name))<a class="button" href="${page.href("/enqueue?queue=" + name)}">Enqueue</a>@endif
        @if(page.canChange(name))
          @template.pauseButtons(page = page, paused = queue.paused(), circuitOpen = queue.circuit() != null)
          @template.confirm(page = page, id = "delete", label = "Delete", question = "Delete the queue " + name + "?", content = @`
            <p>Its settings, history and idempotency keys are deleted permanently.</p>
            @if(!sources.isEmpty())
              <label class="check"><input type="checkbox" name="confirmedSources" value="${sources.describe()}" required> It is fed by ${sources.describe()}, whose next job recreates it. Delete it anyway</label>
            @endif
            !{long jobCount = queue.counts().total();}
            @if(jobCount > 0)
              <input type="hidden" name="confirmedEnqueuedTotal" value="${queue.totals().enqueued()}">
              <label class="check"><input type="checkbox" name="confirmedJobCount" value="${jobCount}" required> Delete its ${formatCount(jobCount, "unfinished or dead job")} too</label>
            @endif
          `)
        @endif
      </div>
    </div>
    @template.circuit(page, queue.circuit())
    @template.tiles(page, List.of(queue), name)
    <p class="facts">
      <a href="${page.href("/workers?queue=" + name)}">${formatCount(queue.workers(), "worker")}</a>
      <span>${formatNumber(queue.totals().enqueued())} enqueued</span>
      <a href="${page.href("/jobs?state=succeeded&queue=" + name)}">${formatNumber(queue.totals().succeeded())} succeeded</a>
      <span>${formatCount(queue.totals().failedAttempts(), "failed attempt")}</span>
      <a href="${page.href("/jobs?state=cancelled&queue=" + name)}">${formatNumber(queue.totals().cancelled())} cancelled</a>
      <a href="${page.href("/queues/" + name + "/groups")}">Groups@if(queue.configuredGroups() > 0): ${formatNumber(queue.configuredGroups())} paused or limited@endif</a>
      @if(queue.owner() != null)<span>declared by ${queue.owner()}</span>@endif
    </p>
    @if(!sources.isEmpty())
      <p class="sources">
        <span class="muted">Fed by</span>
        @for(var id : sources.schedules())<a class="chip" href="${page.href("/schedules/" + id)}"><span class="muted">schedule</span> ${id}</a>@endfor
        @for(var type : sources.eventTypes())<a class="chip" href="${page.href(PageUrl.of("/subscriptions").with("q", type))}"><span class="muted">subscription</span> ${type}</a>@endfor
      </p>
    @endif
    @template.findings(page, findings)
    @if(!groups.isEmpty())
      <div class="heading"><h2>Busiest groups</h2><a href="${page.href("/queues/" + name + "/groups")}">More groups</a></div>
      @template.groupTable(page, groups)
    @endif
    @template.charts(page, "Attempts", plots)
  `)
  @template.settingsForm(page, name, fields, queue.settings().all(), "A blank field goes back to its default.")
`)
