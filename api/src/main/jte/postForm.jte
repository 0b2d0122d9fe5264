<%-- Every form that changes something. forms.js submits it, and the submission id makes the server apply it once. --%>
@import dev.windlass.api.dashboard.PageRequest
@import gg.jte.Content
@param PageRequest page
@param Content content
@param String action = null
@param String id = null
@param String cssClass = null
@param String dialogLabel = null
!{var url = action == null ? page.href(page.url()) : action;}
<form method="post" action="${url}" hx-post="${url}" hx-sync="this:drop" hx-swap="none" hx-disinherit="*" id="${id}" class="${cssClass}" autocomplete="off"
      popover="${dialogLabel == null ? null : "auto"}" role="${dialogLabel == null ? null : "alertdialog"}" aria-label="${dialogLabel}">
  <input type="hidden" name="submission" value="${page.createSubmissionId()}">
  ${content}
</form>
