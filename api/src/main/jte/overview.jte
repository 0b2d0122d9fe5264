@import dev.windlass.api.dashboard.ChartModel
@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.check.Finding
@import dev.windlass.queue.QueueInfo
@import java.util.List
@param PageRequest page
@param List<QueueInfo> queues
@param List<QueueInfo> busiest
@param List<Finding> findings
@param List<ChartModel> plots
@template.layout(page = page, title = "Overview", section = "/", content = @`
  @template.live(page = page, content = @`
    <div class="title">
      <h1>Overview</h1>
      !{long urgent = findings.stream().filter(Finding::needsAction).count();}
      <span id="summary" class="dot ${urgent == 0 ? "succeeded" : "dead"}">${urgent == 0 ? "Nothing needs attention" : formatCount(urgent, "finding") + " to act on"}</span>
    </div>
    @if(queues.isEmpty())
      @template.findings(page, findings)
      @template.noQueues(page)
    @else
      @template.tiles(page = page, queues = queues)
      @template.findings(page, findings)
      @template.charts(page, page.principal().canReadAllQueues() ? "All queues" : "Queue " + busiest.get(0).name(), plots)
      <div class="heading"><h2>Busiest queues</h2><a href="${page.href("/queues")}">See all ${formatNumber(queues.size())}</a></div>
      @template.queueTable(page, busiest)
    @endif
  `)
`)
