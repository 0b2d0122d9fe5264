@import dev.windlass.api.dashboard.PageRequest
@param PageRequest page
@param String next
<nav class="pager" aria-label="Pages">
  @if(page.url().has("cursor"))<a class="button" href="${page.href(page.url().with("cursor", null))}">First</a>@endif
  @if(next != null)<a class="button" href="${page.href(page.url().with("cursor", next))}">Next</a>@endif
</nav>
