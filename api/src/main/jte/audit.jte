@import dev.windlass.api.dashboard.Slice
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.audit.Change
@param PageRequest page
@param Slice<Change> changes
@template.layout(page = page, title = "Audit log", section = "/audit", content = @`
  <div class="title">
    <h1>Audit log</h1>
    @template.search(page, "Filter the entries")
  </div>
  @if(changes.total() > 0)
    <div class="card scroll">
      <table class="stack">
        <thead><tr><th>Time</th><th>Actor</th><th>Action</th><th>Target</th><th>Detail</th></tr></thead>
        <tbody>
        @for(var change : changes.items())
          <tr>
            <td class="nowrap">@template.time(page, change.at())</td>
            <td class="identifier muted">${change.actor()}</td>
            <td class="nowrap name">${change.action()}</td>
            <td class="words"><code>${change.target()}</code></td>
            <td class="words"><code class="muted">${change.detail()}</code></td>
          </tr>
        @endfor
        </tbody>
      </table>
    </div>
    @template.pager(page, changes)
  @elseif(page.url().has("q"))
    @template.noMatch(page)
  @else
    @template.empty(title = "No entries yet", content = @`<p>Changes made in the dashboard, over HTTP, with the CLI or in Java are listed here.</p>`)
  @endif
`)
