@import dev.windlass.api.dashboard.FormField
@import dev.windlass.api.dashboard.PageRequest
@param PageRequest page
@param FormField field
@param String initial
!{var name = field.name(); var value = page.getValue(name, initial); var error = field.findError(page.problem());}
!{var invalid = error.isPresent() ? "true" : null; var describedBy = name + "-help";}
<div class="field field-${name}">
  <label for="${name}">${field.label()}</label>
  @if(field.isPayload())
    <%-- The HTML parser drops one line break after the start tag. --%>
    <textarea id="${name}" name="${name}" rows="9" spellcheck="false" aria-describedby="${describedBy}" aria-invalid="${invalid}">${"\n" + value}</textarea>
  @elseif(!field.choices().isEmpty())
    <select id="${name}" name="${name}" aria-describedby="${describedBy}" aria-invalid="${invalid}">
      @for(var choice : field.choices())<option selected="${choice.equals(value)}">${choice}</option>@endfor
    </select>
  @else
    <input id="${name}" name="${name}" value="${value}" placeholder="${field.placeholder()}" spellcheck="false" autocapitalize="off" aria-describedby="${describedBy}" aria-invalid="${invalid}">
  @endif
  <div id="${describedBy}">
    @if(error.isPresent())<small id="problem" class="field-error" role="alert">${error.get()}</small>@endif
    <small>${field.hint()}</small>
  </div>
</div>
