@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.FormField
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.api.dashboard.PageUrl
@import dev.windlass.queue.GroupInfo
@import java.util.List
@param PageRequest page
@param GroupInfo group
@param List<FormField> fields
!{var queue = group.queue(); boolean paused = group.settings().paused(); var jobs = PageUrl.of("/jobs").with("queue", queue).with("group", group.name());}
@template.layout(page = page, title = group.name(), section = "/queues", fields = fields, content = @`
  @template.live(page = page, content = @`
    <div class="title">
      <h1><a href="${page.href("/queues/" + queue)}">${queue}</a> <a href="${page.href("/queues/" + queue + "/groups")}">Groups</a> <bdi>${group.name()}</bdi> @template.limitBadges(paused, group.heldUntil(), group.circuit())</h1>
      @if(page.canChange(queue))
        <div class="actions">@template.pauseButtons(page = page, paused = paused, circuitOpen = group.circuit() != null)</div>
      @endif
    </div>
    @template.circuit(page, group.circuit())
    <div class="tiles">
      <a class="card tile" href="${page.href(jobs.with("state", "waiting"))}"><span class="dot waiting">Waiting</span><strong>${formatNumber(group.waiting())}</strong></a>
      <a class="card tile" href="${page.href(jobs.with("state", "running"))}"><span class="dot running">Running</span><strong>${formatNumber(group.running())}</strong></a>
    </div>
    <p class="facts">
      <a href="${page.href(jobs)}">All its jobs</a>
      <a href="${page.href(jobs.with("state", "retrying"))}">Retrying jobs</a>
      <a href="${page.href(jobs.withPath("/dlq"))}">Dead jobs</a>
    </p>
  `)
  @template.settingsForm(page, queue, fields, group.settings().all(), "Where a field is blank, the queue's limit for each group applies.")
`)
