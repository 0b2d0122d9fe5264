@import static dev.windlass.api.dashboard.DisplayFormat.*
@param Object severity
@param String subject
@param String problem
@param String fix
@param String link = null
<li class="finding">
  @template.badge(severity)
  <div>
    <p>@if(link == null)<strong>${subject}</strong>@else<a href="${link}"><strong>${subject}</strong></a>@endif <span>${problem.startsWith(subject + ": ") ? formatSentence(problem.substring(subject.length() + 2)) : problem}</span></p>
    !{var parts = fix.split("\140");}
    <p class="muted">@for(int i = 0; i < parts.length; i++)@if(i % 2 == 0)${parts[i]}@else<code>${parts[i]}</code>@endif@endfor</p>
  </div>
</li>
