@import dev.windlass.api.auth.Role
@import dev.windlass.api.dashboard.PageUrl
@import dev.windlass.api.dashboard.Slice
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.event.Subscription
@param PageRequest page
@param Slice<Subscription> subscriptions
@template.layout(page = page, title = "Subscriptions", section = "/subscriptions", content = @`
  <div class="title">
    <h1>Subscriptions</h1>
    <div class="actions">
      @template.search(page, "Filter by type or queue")
      @if(page.canChange())<a class="button" href="${page.href("/subscriptions/edit")}">New subscription</a>@endif
    </div>
  </div>
  @if(subscriptions.total() > 0)
    <div class="card scroll">
      <table class="stack">
        <thead><tr><th>Type of event</th><th>Queues</th><th><span class="unseen">Actions</span></th></tr></thead>
        <tbody>
        @for(var one : subscriptions.items())
          <tr>
            <td class="identifier name">${one.type()}</td>
            <td class="words">@for(var queue : one.queues())<a class="chip" href="${page.href("/queues/" + queue)}">${queue}</a>@endfor</td>
            <td><div class="actions end">
              @if(one.queues().stream().allMatch(queue -> page.principal().hasRole(Role.ENQUEUE, queue)))
                <a class="button" href="${page.href(PageUrl.of("/publish").with("type", one.type()))}">Publish</a>
              @endif
              @if(one.queues().stream().allMatch(page::canChange))
                <a class="button" href="${page.href(PageUrl.of("/subscriptions/edit").with("type", one.type()))}">Edit</a>
                @template.confirm(page = page, id = one.type(), label = "Delete", question = "Delete the subscription to " + one.type() + "?", content = @`
                  <input type="hidden" name="type" value="${one.type()}">
                  <input type="hidden" name="version" value="${one.version()}">
                  <p>Events of this type will be rejected.</p>
                `)
              @endif
            </div></td>
          </tr>
        @endfor
        </tbody>
      </table>
    </div>
    @template.pager(page, subscriptions)
  @elseif(page.url().has("q"))
    @template.noMatch(page)
  @else
    @template.empty(title = "No subscriptions", content = @`
      <p>A subscription turns each event of a type into one job in each of its queues.</p>
      <pre>windlass subscriptions set user.created welcome-email</pre>
    `)
  @endif
`)
