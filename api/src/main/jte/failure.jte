@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@param PageRequest page
!{int status = page.problem().status(); boolean retries = status >= 500 && !page.isPost();}
!{var title = status == 404 ? "Not found" : status == 403 ? "Not allowed" : status >= 500 ? "Not available" : "Invalid request";}
@template.layout(page = page, title = title, section = "", content = @`
  @template.live(page = page, enabled = retries, intervalSeconds = 2, content = @`
    @template.empty(title = title, content = @`
      <p id="problem" class="failure" role="alert">${formatSentence(page.problem().getMessage())}</p>
      @if(retries)<p>This page retries, and loads as soon as it is available.</p>@endif
      <a class="button" href="${page.href("/")}">Go to the overview</a>
    `)
  `)
`)
