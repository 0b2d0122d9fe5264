@import dev.windlass.api.dashboard.PageUrl
@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.check.Finding
@import java.util.List
@param PageRequest page
@param List<Finding> findings
!{int shown = Math.min(findings.size(), page.url().has("findings") ? 1000 : 4);}
@if(!findings.isEmpty())
  <section class="card" aria-label="Findings">
    <ul>
      @for(var one : putDistinctKindsFirst(findings).subList(0, shown))
        @template.finding(one.severity(), one.subject(), one.problem(), one.fix(), PageUrl.of(one).map(page::href).orElse(null))
      @endfor
    </ul>
    @if(shown < findings.size())
      <a class="more" href="${page.href(page.url().with("findings", "all"))}">${formatCount(findings.size() - shown, "more finding")}</a>
    @endif
  </section>
@endif
