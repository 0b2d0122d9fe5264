@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.job.Page
@import dev.windlass.workflow.ChildCounts
@import dev.windlass.workflow.ChildInfo
@import dev.windlass.workflow.ChildState
@param PageRequest page
@param String id
@param ChildCounts counts
@param Page<ChildInfo> children
!{var list = page.url().with("cursor", null); var dead = children.items().stream().filter(child -> child.state() == ChildState.DEAD).toList();}
@template.layout(page = page, title = "Children of " + id, section = "/jobs", content = @`
  <div class="title">
    <h1><a href="${page.href("/jobs/" + id)}">${id}</a> Children <bdi class="muted">${list.get("name")}</bdi></h1>
    @if(!dead.isEmpty() && page.canChange())
      @template.postForm(page = page, action = page.href("/bulk"), content = @`
        @for(var child : dead)<input type="hidden" name="id.${child.id()}" value="on">@endfor
        <button name="action" value="replay">Replay ${formatCount(dead.size(), "dead job")} on this page</button>
      `)
    @endif
  </div>
  @template.childBar(counts)
  <nav class="tabs" aria-label="States">
    <a href="${page.href(list.with("state", null))}" aria-current="${list.has("state") ? null : "true"}">All <span>${formatNumber(counts.total())}</span></a>
    @for(var state : ChildState.values())
      <a href="${page.href(list.with("state", state))}" aria-current="${list.get("state").equals(state.toString()) ? "true" : null}">${state.toString()} <span>${formatNumber(counts.getCount(state))}</span></a>
    @endfor
  </nav>
  @if(children.items().isEmpty() && children.next() == null)
    @template.empty(title = "No child matches", content = @`<p>Choose another state.</p>`)
  @else
    <div class="card scroll">
      <table class="stack">
        <thead><tr><th>Job</th><th>Name</th><th>State</th></tr></thead>
        <tbody>
        @for(var child : children.items())
          <tr>
            <td class="identifier"><a class="name" href="${page.href("/jobs/" + child.id())}">${child.id()}</a></td>
            <td class="identifier"><bdi>${child.name()}</bdi></td>
            <td>@template.badge(child.state())</td>
          </tr>
        @endfor
        </tbody>
      </table>
    </div>
    @template.cursorPager(page, children.next())
    <p class="muted">A child that has left its queue's history is still listed, but has no page.</p>
  @endif
`)
