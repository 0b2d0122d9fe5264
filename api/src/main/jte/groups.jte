@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.api.dashboard.PageUrl
@import dev.windlass.api.dashboard.Slice
@import dev.windlass.queue.GroupInfo
@import dev.windlass.queue.GroupSettings
@import dev.windlass.queue.QueueInfo
@import java.util.List
@import java.util.Map
@param PageRequest page
@param QueueInfo queue
@param List<GroupInfo> busiest
@param List<GroupInfo> openCircuits
@param Slice<Map.Entry<String, GroupSettings>> configured
!{var queuePath = "/queues/" + queue.name();}
@template.layout(page = page, title = "Groups of " + queue.name(), section = "/queues", content = @`
  <div class="title">
    <h1><a href="${page.href(queuePath)}">${queue.name()}</a> Groups</h1>
    <div class="actions"><form role="search" action="${page.href(queuePath + "/group")}"><input type="search" name="name" placeholder="Open a group by name" aria-label="Open a group by name" required></form></div>
  </div>
  @template.live(page = page, content = @`
    @if(!openCircuits.isEmpty())
      <div class="heading"><h2>Open circuits <span class="muted">${formatNumber(queue.openGroupCircuits())}, longest first</span></h2></div>
      @template.groupTable(page, openCircuits)
    @endif
    @if(configured.total() > 0)
      <div class="heading"><h2>Paused, or with their own limits</h2></div>
      <div class="card scroll">
        <table class="stack">
          <thead><tr><th>Group</th><th class="number">Own limits</th></tr></thead>
          <tbody>
          @for(var group : configured.items())
            <tr>
              <td class="identifier"><a class="name" href="${page.href(PageUrl.ofGroup(queue.name(), group.getKey()))}"><bdi>${group.getKey()}</bdi></a> @if(group.getValue().paused())@template.badge("paused")@endif</td>
              <td class="number muted">${formatLimits(group.getValue())}</td>
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
      @template.pager(page, configured)
    @endif
    <div class="heading"><h2>Busiest groups</h2></div>
    @if(busiest.isEmpty())
      @template.empty(title = "No group has waiting or running jobs", content = @`<p>Open a group by name to pause it or to set its limits.</p>`)
    @else
      @template.groupTable(page, busiest)
    @endif
  `)
`)
