@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.FormField
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.api.dashboard.PageUrl
@import dev.windlass.job.Erasure
@import java.util.List
@param PageRequest page
@param Erasure preview
!{var tag = page.url().get("tag");}
@template.layout(page = page, title = "Erase by tag", section = "/jobs", fields = List.of(FormField.TAG), content = @`
  <div class="title"><h1><a href="${page.href("/jobs")}">Jobs</a> Erase by tag</h1></div>
  <form class="card padded narrow">
    <p class="muted">Removes every job that has exactly this tag, in every state and in every queue that you can change, with all that is stored of it. Running jobs are cancelled first.</p>
    <div class="fields">@template.field(page, FormField.TAG, tag)</div>
    <div class="actions"><button class="${preview == null ? "primary" : null}">Count the jobs</button></div>
  </form>
  @if(preview != null && preview.erased() == 0)
    <p class="banner narrow">No job has this tag.</p>
  @elseif(preview != null)
    @template.postForm(page = page, id = "erase", cssClass = "card padded narrow", content = @`
      <h2>Erase every job with the tag <code>${tag}</code>?</h2>
      <dl>
        <dt>Queues</dt>
        <dd>@for(var queue : preview.queues().entrySet())<a class="chip" href="${page.href(PageUrl.of("/jobs").with("queue", queue.getKey()).with("tag", tag))}">${queue.getKey()} <span class="muted">${formatNumber(queue.getValue())}</span></a>@endfor</dd>
        <dt>States</dt>
        <dd>@for(var state : preview.states().entrySet())<span class="chip">${state.getKey()} <span class="muted">${formatNumber(state.getValue())}</span></span>@endfor</dd>
      </dl>
      <p class="muted">This cannot be undone. Jobs that were given the tag after this count are erased too.</p>
      <div class="actions"><button class="primary danger">Erase ${formatCount(preview.erased(), "job")}</button></div>
    `)
  @endif
`)
