@import dev.windlass.api.auth.Role
@import dev.windlass.api.dashboard.PageRequest
@param PageRequest page
@template.empty(title = "No queues yet", content = @`
  <p>A queue appears with its first job or its first worker.</p>
  <pre>windlass enqueue hello '{"name": "Ada"}'</pre>
  @if(page.principal().hasRole(Role.ENQUEUE))
    <a class="button primary" href="${page.href("/enqueue")}">Enqueue a job</a>
  @endif
`)
