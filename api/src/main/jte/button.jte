@import dev.windlass.api.dashboard.PageRequest
@param PageRequest page
@param String action
@param String label
@param boolean primary = false
@template.postForm(page = page, content = @`<button name="action" value="${action}" class="${primary ? "primary" : null}">${label}</button>`)
