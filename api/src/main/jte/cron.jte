@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.cron.Cron
@param PageRequest page
@param Cron cron
@param String error
@if(error != null)
  <p class="error">${formatSentence(error)}</p>
@elseif(cron != null)
  <p><strong>${cron.describe()}</strong></p>
  !{var next = cron.next(page.now());}
  @for(int i = 0; i < 3 && next.isPresent(); i++)
    <p class="muted">${formatTick(next.get().toOffsetDateTime())}</p>
    !{next = cron.next(next.get().toInstant());}
  @endfor
@endif
