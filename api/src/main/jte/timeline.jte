@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.job.JobInfo
@import dev.windlass.job.JobState
@param PageRequest page
@param JobInfo job
!{var attempts = job.attempts();}
<section class="card">
  <h2>Timeline</h2>
  <ol class="timeline">
    <li><p><strong>Enqueued</strong> <time>${formatUtc(job.createdAt())}</time></p></li>
    @for(int i = 0; i < attempts.size(); i++)
      !{var attempt = attempts.get(i);}
      <li class="${attempt.outcome()}">
        <p><strong>${attempt.number() == null ? "Snooze" : "Attempt " + attempt.number()}</strong> @template.badge(attempt.outcome()) <time>${formatUtc(attempt.startedAt())}</time></p>
        <p class="muted">${formatInterval(attempt.startedAt(), attempt.finishedAt() == null ? page.now() : attempt.finishedAt())} on ${attempt.worker()}</p>
        @if(attempt.error() != null)<pre class="error">${attempt.error()}</pre>@endif
        @if(!attempt.stackTrace().isEmpty())
          <details open="${job.state() == JobState.DEAD && i == attempts.size() - 1}"><summary>Stack trace</summary><pre class="trace" tabindex="0">${attempt.stackTrace()}</pre></details>
        @endif
      </li>
    @endfor
    @if(job.finishedAt() != null)
      <li class="${job.state().toString()}">
        <p><strong class="word">${job.state().toString()}</strong> <span class="muted">@template.time(page, job.finishedAt())</span> <time>${formatUtc(job.finishedAt())}</time></p>
        @if(job.reason() != null)<p class="muted">Reason: ${job.reason()}</p>@endif
        @if(job.error() != null && attempts.stream().noneMatch(attempt -> job.error().equals(attempt.error())))<pre class="error">${job.error()}</pre>@endif
      </li>
    @elseif(job.state() == JobState.SUSPENDED)
      <li class="suspended"><p><strong>Suspended</strong></p></li>
    @elseif(job.state() != JobState.RUNNING)
      <li class="${job.state().toString()}"><p><strong>Due</strong> <span class="muted">@template.time(page, job.runAt())</span> <time>${formatUtc(job.runAt())}</time></p></li>
    @endif
  </ol>
</section>
