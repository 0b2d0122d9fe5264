@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.Slice
@import dev.windlass.api.dashboard.PageRequest
@param PageRequest page
@param Slice<?> slice
@if(slice.total() > Slice.SIZE)
  <nav class="pager" aria-label="Pages">
    <span>${formatNumber(slice.from() + 1)} to ${formatNumber(slice.to())} of ${formatNumber(slice.total())}</span>
    @if(slice.from() > 0)
      <a class="button" href="${page.href(page.url().with("from", Math.max(0, slice.from() - Slice.SIZE)))}">Previous</a>
    @endif
    @if(slice.to() < slice.total())
      <a class="button" href="${page.href(page.url().with("from", slice.to()))}">Next</a>
    @endif
  </nav>
@endif
