@import dev.windlass.api.dashboard.PageRequest
@param PageRequest page
@param String what
<form role="search">
  <input type="search" name="q" value="${page.url().get("q")}" placeholder="${what}" aria-label="${what}">
  <input type="hidden" name="sort" value="${page.url().get("sort")}">
  <input type="hidden" name="queue" value="${page.url().get("queue")}">
</form>
