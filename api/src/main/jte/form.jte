@import dev.windlass.api.dashboard.Form
@import dev.windlass.api.dashboard.PageRequest
@param PageRequest page
@param Form form
@template.layout(page = page, title = form.title(), section = form.parentPath().replaceFirst("(?<=.)/.*", ""), fields = form.allFields(), content = @`
  <div class="title"><h1>${form.title()}</h1></div>
  @template.postForm(page = page, cssClass = "card padded narrow", content = @`
    <p class="muted">${form.intro()}</p>
    @for(var hidden : form.hiddenValues().entrySet())
      <input type="hidden" name="${hidden.getKey()}" value="${hidden.getValue()}">
    @endfor
    @if(!form.conflicts().isEmpty())
      <section class="conflict">
        <h2>Currently stored</h2>
        <dl>@for(var stored : form.conflicts().entrySet())<dt>${stored.getKey()}</dt><dd><code>${stored.getValue()}</code></dd>@endfor</dl>
      </section>
    @endif
    <div class="fields">
      @for(var field : form.fields())
        @template.field(page, field, form.initialValues().getOrDefault(field.name(), ""))
        @if(field.name().equals("after"))
          <div class="preview" aria-live="polite" hx-get="${page.href("/cron")}" hx-include="#cron, #zone" hx-trigger="load, input from:#cron delay:250ms, input from:#zone delay:250ms"></div>
        @endif
      @endfor
    </div>
    @if(!form.optionalFields().isEmpty())
      <details open="${page.problem() != null}">
        <summary>Options</summary>
        <div class="fields">
          @for(var field : form.optionalFields())
            @template.field(page, field, "")
          @endfor
        </div>
      </details>
    @endif
    <div class="actions"><button class="primary">${form.submitLabel()}</button><a class="button" href="${page.href(form.parentPath())}">Back</a></div>
  `)
`)
