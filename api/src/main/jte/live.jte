<%-- The part of a page that refresh.js keeps up to date. --%>
@import dev.windlass.api.dashboard.PageRequest
@import gg.jte.Content
@param PageRequest page
@param Content content
@param boolean enabled = true
@param int intervalSeconds = 5
<div id="live" hx-get="${enabled ? page.href(page.url()) : null}" hx-trigger="${enabled ? "every " + intervalSeconds + "s, refresh from:document" : null}"
     hx-sync="this:drop" hx-request='{"timeout":8000}' hx-select="#live" hx-swap="outerHTML" hx-disinherit="*">
${content}
</div>
