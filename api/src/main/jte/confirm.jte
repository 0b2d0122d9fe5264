@import dev.windlass.api.dashboard.PageRequest
@import gg.jte.Content
@param PageRequest page
@param String id
@param String label
@param String question
@param Content content
@param String action = null
<button type="button" class="danger" popovertarget="confirm-${id}">${label}</button>
@template.postForm(page = page, action = action, id = "confirm-" + id, dialogLabel = question, content = @`
  <h2>${question}</h2>
  ${content}
  <div class="actions">
    <button type="button" popovertarget="confirm-${id}" popovertargetaction="hide" autofocus>Keep it</button>
    <button name="action" value="${id}" class="primary danger">${label}</button>
  </div>
`)
