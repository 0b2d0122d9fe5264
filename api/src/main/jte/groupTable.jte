@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.api.dashboard.PageUrl
@import dev.windlass.queue.GroupInfo
@import java.util.List
@param PageRequest page
@param List<GroupInfo> groups
<div class="card scroll">
  <table class="stack">
    <thead><tr><th>Group</th><th class="number">Waiting</th><th class="number">Running</th><th class="number">Own limits</th></tr></thead>
    <tbody>
    @for(var group : groups)
      <tr>
        <td class="identifier"><a class="name" href="${page.href(PageUrl.ofGroup(group.queue(), group.name()))}"><bdi>${group.name()}</bdi></a> @template.limitBadges(group.settings().paused(), group.heldUntil(), group.circuit())</td>
        <td class="number" data-label="Waiting">${formatNumber(group.waiting())}</td>
        <td class="number" data-label="Running">${formatNumber(group.running())}</td>
        <td class="number muted">${formatLimits(group.settings())}</td>
      </tr>
    @endfor
    </tbody>
  </table>
</div>
