@import dev.windlass.api.dashboard.PageRequest
@param PageRequest page
@param String section
@param String path
@param String name
@param String key
@param String icon
<a href="${page.href(path)}" data-key="${key}" title="Keys: g, then ${key}" aria-current="${section.equals(path) ? "page" : null}"><svg viewBox="0 0 16 16" aria-hidden="true"><path d="${icon}"/></svg>${name}</a>
