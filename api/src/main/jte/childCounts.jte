@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.api.dashboard.PageUrl
@import dev.windlass.workflow.ChildCounts
@import dev.windlass.workflow.ChildState
@param PageRequest page
@param ChildCounts counts
@param PageUrl list
@template.childBar(counts)
<p class="facts">
  @for(var state : ChildState.values())
    @if(counts.getCount(state) > 0)<a class="dot ${state.toString()}" href="${page.href(list.with("state", state))}">${formatNumber(counts.getCount(state))} ${state.toString()}</a>@endif
  @endfor
</p>
