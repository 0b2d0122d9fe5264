@import dev.windlass.api.dashboard.PageRequest
@param PageRequest page
@template.empty(title = "Nothing matches", content = @`<p><a href="${page.href(page.url().path())}">Clear the filter</a> to see the whole list.</p>`)
