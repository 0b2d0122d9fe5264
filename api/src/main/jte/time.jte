@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import java.time.Instant
@param PageRequest page
@param Instant at
@if(at == null)<span class="zero">–</span>@else<time datetime="${at.toString()}" title="${formatUtc(at)}">${formatRelative(at, page.now())}</time>@endif
