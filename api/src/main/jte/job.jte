@import dev.windlass.api.dashboard.PageUrl
@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.JobActionLabel
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.api.dashboard.WorkflowView
@import dev.windlass.job.JobAction
@import dev.windlass.job.JobInfo
@import dev.windlass.job.JobState
@param PageRequest page
@param JobInfo job
@param WorkflowView workflow
!{var state = job.state(); var children = workflow.sumChildCounts(); boolean canSignal = page.canChange(job.queue()) && !state.finished();}
@template.layout(page = page, title = job.id(), section = workflow.flow() != null ? "/flows" : state == JobState.DEAD ? "/dlq" : "/jobs", content = @`
  @template.live(page = page, enabled = !state.finished() || workflow.hasUnfinishedJobs(), intervalSeconds = workflow.flow() == null ? 5 : 2, content = @`
    <div class="title">
      <h1>@if(workflow.flow() != null && page.principal().canReadAllQueues())<a href="${page.href("/flows")}">Flows</a>@else<a href="${page.href("/jobs?queue=" + job.queue())}">Jobs</a>@endif ${job.id()} @template.jobBadge(job)</h1>
      <div class="actions">
        <a class="button" href="${page.href("/jobs/" + job.id() + "/json")}">JSON</a>
        @if(page.canChange(job.queue()))
          @if(canSignal && (state == JobState.SUSPENDED || workflow.flow() != null))
            <a class="button" href="${page.href(workflow.getSignalUrl(null))}">Signal</a>
          @endif
          @if(JobAction.REPLAY.fits(state) && (workflow.info().compensated() || (children.cancelled() > 0 && children.dead() == 0 && "child-failed".equals(job.reason()))))
            @template.confirm(page = page, id = "restart", action = page.href("/jobs/" + job.id() + "/restart"), label = "Restart", question = "Restart this job from the beginning?", content = @`
              <p>Its work was undone or cancelled, so a replay cannot complete it. A restart runs every step and child again. Keys from attempt.idempotencyKey are new.</p>
            `)
          @elseif(JobAction.REPLAY.fits(state) && children.dead() > 0)
            @template.button(page, "replay", "Replay the failed parts", true)
          @elseif(JobAction.REPLAY.fits(state))
            <a class="button" href="${page.href("/jobs/" + job.id() + "/edit")}">Edit and replay</a>
            @template.button(page, "replay", "Replay", true)
          @endif
          @if(JobAction.RUN_NOW.fits(state))
            @template.button(page, "run-now", "Run now", true)
          @endif
          @if(JobAction.CANCEL.fits(state) && !job.cancelling())
            @template.confirm(page = page, id = "cancel", label = children.unfinished() > 0 ? "Cancel the tree" : "Cancel the job", question = "Cancel this job?", content = @`
              <p>${JobActionLabel.CANCEL.effect}</p>
              @if(children.unfinished() > 0)<p>Its unfinished children and their descendants are cancelled too, unless they are detached.</p>@endif
              @if(!workflow.info().compensations().isEmpty())<p>Its registered compensations then run.</p>@endif
            `)
          @endif
          @if(JobAction.DELETE.fits(state))
            @template.confirm(page = page, id = state == JobState.DEAD ? "delete-dead" : "delete", label = "Delete", question = "Delete this job?", content = @`<p>Its payload, attempts and log are deleted permanently.</p>`)
          @endif
        @endif
      </div>
    </div>
    @if(workflow.flow() != null)@template.flowGraph(page, workflow, canSignal)@endif
    <div class="columns">
      <div>
        @template.workflow(page, workflow, canSignal)
        @if(parsePercent(job.progress()).isPresent())
          <section class="card"><h2>Progress <span class="muted">${parsePercent(job.progress()).get()}% <code>${job.progress().text()}</code></span></h2><progress value="${parsePercent(job.progress()).get()}" max="100"></progress></section>
        @else
          @template.json("Progress", job.progress())
        @endif
        @template.timeline(page, job)
        @if(!job.log().isEmpty())
          <section class="card">
            <h2>Log <span class="muted">UTC</span></h2>
            <ol class="log" tabindex="0">
              @for(var line : job.log())<li><time title="${formatUtc(line.at())}">${formatUtc(line.at()).substring(11, 23)}</time><bdi>${line.message()}</bdi></li>@endfor
            </ol>
          </section>
        @endif
      </div>
      <div>
        @template.json("Payload", job.payload())
        @template.json("Result", job.result())
        <section class="card">
          <h2>Details</h2>
          <dl>
            <dt>Queue</dt><dd><a href="${page.href("/queues/" + job.queue())}">${job.queue()}</a></dd>
            @if(job.parentId() != null)<dt>Parent</dt><dd><a href="${page.href("/jobs/" + job.parentId())}">${job.parentId()}</a></dd>@endif
            @if(job.cause() != null)<dt>Cause</dt><dd><a href="${page.href(PageUrl.of("/dlq").with("queue", job.queue()).with("cause", job.cause()))}">${job.cause()}</a></dd>@endif
            @if(job.schedule() != null)<dt>Schedule</dt><dd><a href="${page.href("/schedules/" + job.schedule())}">${job.schedule()}</a></dd>@endif
            @template.fact(name = "Tick", value = job.scheduledFor() == null ? null : formatTick(job.scheduledFor()))
            @template.fact("Event", job.eventType())
            @for(var attribute : job.attributes().entrySet())@template.fact(attribute.getKey(), attribute.getValue())@endfor
            @if(job.deadlineAt() != null)<dt>Deadline</dt><dd>@template.time(page, job.deadlineAt())</dd>@endif
            @template.fact("Priority", job.priority())
            @if(job.group() != null)<dt>Group</dt><dd><a href="${page.href(PageUrl.ofGroup(job.queue(), job.group()))}"><bdi>${job.group()}</bdi></a></dd>@endif
            @if(!job.tags().isEmpty())<dt>Tags</dt><dd>@for(var tag : job.tags())<a class="chip" href="${page.href(PageUrl.of("/jobs").with("tag", tag))}"><bdi>${tag}</bdi></a>@endfor</dd>@endif
            @template.fact("Unique key", job.uniqueKey())
            @template.fact("Idempotency key", job.idempotencyKey())
          </dl>
        </section>
        @if(!job.steps().isEmpty())
          <section class="card">
            <h2>Steps done</h2>
            <dl>@for(var step : job.steps().entrySet())<dt>${step.getKey()}</dt><dd><code>${formatPrefix(step.getValue(), 500)}</code></dd>@endfor</dl>
          </section>
        @endif
        @template.json("Checkpoint", job.checkpoint())
      </div>
    </div>
  `)
`)
