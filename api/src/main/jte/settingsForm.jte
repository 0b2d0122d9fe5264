<%-- Each field is posted with its rendered value, so that only the edited fields are saved. --%>
@import dev.windlass.api.dashboard.FormField
@import dev.windlass.api.dashboard.PageRequest
@import java.util.List
@import java.util.Map
@param PageRequest page
@param String queue
@param List<FormField> fields
@param Map<String, Object> values
@param String blankHint
<div class="heading"><h2>Settings</h2></div>
@template.postForm(page = page, id = "settings", cssClass = "card padded", content = @`
  <fieldset class="fields" disabled="${!page.canChange(queue)}">
    @for(var field : fields)
      !{var stored = FormField.formatValue(values.get(field.name()));}
      @template.field(page, field, stored)
      <input type="hidden" name="was.${field.name()}" value="${page.getValue("was." + field.name(), stored)}">
    @endfor
  </fieldset>
  @if(page.canChange(queue))
    <div class="actions"><button name="action" value="set" class="primary">Save</button><span class="muted">It takes effect at once, on every worker. ${blankHint}</span></div>
  @endif
`)
