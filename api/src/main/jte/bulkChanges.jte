@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.JobActionLabel
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.api.dashboard.Slice
@import dev.windlass.job.BulkChange
@param PageRequest page
@param Slice<BulkChange> changes
@template.layout(page = page, title = "Bulk changes", section = "/bulk", content = @`
  <div class="title"><h1>Bulk changes</h1></div>
  @template.live(page = page, content = @`
    @if(changes.total() == 0)
      @template.empty(title = "No bulk changes", content = @`<p>A change to many jobs is listed here while it runs and for 24 hours afterwards, whichever interface started it.</p>`)
    @else
      <div class="card scroll">
        <table class="stack">
          <thead><tr><th>Change</th><th>Jobs</th><th class="number">Changed</th><th>Actor</th><th class="number">Started</th></tr></thead>
          <tbody>
          @for(var change : changes.items())
            <tr>
              <td class="nowrap"><a class="name" href="${page.href("/bulk/" + change.id())}">${JobActionLabel.of(change.action()).describe("jobs")}</a> @template.badge(change.state())</td>
              <td class="words"><code>${change.target()}</code></td>
              <td class="number" data-label="Changed">${formatNumber(change.changed())} <span class="muted">of ${formatNumber(change.matched())}</span></td>
              <td class="identifier muted">${change.actor()}</td>
              <td class="number">@template.time(page, change.startedAt())</td>
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
      @template.pager(page, changes)
    @endif
  `)
`)
