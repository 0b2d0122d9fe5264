<%-- What a job waits for, its children, its compensations and its signals. --%>
@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.api.dashboard.WorkflowView
@import dev.windlass.workflow.WorkflowInfo
@param PageRequest page
@param WorkflowView workflow
@param boolean canSignal
!{var info = workflow.info(); int maxRows = 20;}
@if(!info.waits().isEmpty())
  <section class="card">
    <h2>Waiting for</h2>
    <ul class="rows">
      @for(var wait : info.waits().stream().limit(maxRows).toList())
        <li>
          <span>
            <span class="muted">${switch (wait.kind()) { case SIGNAL -> "The signal"; case SLEEP -> "The end of the sleep"; case CHILDREN -> "The children of"; case STEP_RETRY -> "A retry of the step"; }}</span>
            <strong><bdi>${wait.name()}</bdi></strong>
            @if(wait.until() != null)<span class="muted">${wait.kind() == WorkflowInfo.WaitKind.SIGNAL ? "or its timeout" : ""} @template.time(page, wait.until())</span>@endif
          </span>
          @if(canSignal && wait.kind() == WorkflowInfo.WaitKind.SIGNAL)<a href="${page.href(workflow.getSignalUrl(wait.name()))}">Send it</a>@endif
        </li>
      @endfor
      @if(info.waits().size() > maxRows)<li class="muted">And ${formatNumber(info.waits().size() - maxRows)} more</li>@endif
    </ul>
  </section>
@endif
@if(!info.children().isEmpty())
  <section class="card">
    <h2>Children <span class="muted">${formatNumber(workflow.sumChildCounts().total())}</span></h2>
    <ul class="rows">
      <li>@template.childCounts(page, workflow.sumChildCounts(), workflow.getChildrenUrl(null))</li>
      @for(var children : info.children().stream().limit(maxRows).toList())
        !{var counts = children.counts();}
        <li>
          <span>
            <a class="name" href="${children.childId() == null ? page.href(workflow.getChildrenUrl(children.name())) : page.href("/jobs/" + children.childId())}"><bdi>${children.name()}</bdi></a>
            <span class="muted">${children.queue()}${children.detached() ? ", detached" : ""}${children.open() ? ", open" : ""}${children.reason() == null ? "" : ", " + children.reason()}</span>
          </span>
          @if(children.childId() == null)
            <span class="muted">${formatCount(counts.total(), "job")}</span>
            @if(info.children().size() > 1)@template.childCounts(page, counts, workflow.getChildrenUrl(children.name()))@endif
          @else
            @template.badge(counts.succeeded() > 0 ? "succeeded" : counts.dead() > 0 ? "dead" : counts.cancelled() > 0 ? "cancelled" : "unfinished")
          @endif
        </li>
      @endfor
      @if(info.children().size() > maxRows)<li><a href="${page.href(workflow.getChildrenUrl(null))}">All children</a></li>@endif
    </ul>
  </section>
@endif
@if(!info.compensations().isEmpty())
  <section class="card">
    <h2>Compensations <span class="muted">They run newest first if the job dies or is cancelled</span></h2>
    <ul class="rows">
      @for(var compensation : info.compensations().reversed())
        <li>
          <span><a class="name" href="${compensation.jobId() == null ? null : page.href("/jobs/" + compensation.jobId())}"><bdi>${compensation.name()}</bdi></a> <span class="muted">${compensation.queue()}</span></span>
          @template.badge(compensation.state())
        </li>
      @endfor
    </ul>
  </section>
@endif
@if(!info.signals().isEmpty())
  <section class="card">
    <h2>Signals received <span class="muted">${formatNumber(info.signals().size())}, newest first</span></h2>
    <ul class="rows">
      @for(var signal : info.signals().reversed().stream().limit(maxRows).toList())
        <li>
          <span><strong><bdi>${signal.name()}</bdi></strong> <code>${formatPrefix(signal.value(), 200)}</code></span>
          <span class="muted">${signal.consumedBy() == null ? "not consumed yet," : ""} @template.time(page, signal.receivedAt())</span>
        </li>
      @endfor
    </ul>
  </section>
@endif
