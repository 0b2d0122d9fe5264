@import dev.windlass.api.dashboard.Slice
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.queue.QueueInfo
@param PageRequest page
@param Slice<QueueInfo> queues
@template.layout(page = page, title = "Queues", section = "/queues", content = @`
  <div class="title">
    <h1>Queues</h1>
    <div class="actions">
      @template.search(page, "Filter by name")
      @if(page.canChange())<a class="button" href="${page.href("/new-queue")}">New queue</a>@endif
    </div>
  </div>
  @template.live(page = page, content = @`
    @if(queues.total() > 0)
      @template.queueTable(page, queues.items())
      @template.pager(page, queues)
    @elseif(page.url().has("q"))
      @template.noMatch(page)
    @else
      @template.noQueues(page)
    @endif
  `)
`)
