@import gg.jte.Content
@param String title
@param Content content
<div class="empty">
  <h2>${title}</h2>
  ${content}
</div>
