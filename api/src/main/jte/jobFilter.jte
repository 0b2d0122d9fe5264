@import dev.windlass.api.dashboard.FormField
@import dev.windlass.api.dashboard.PageRequest
@import java.util.List
@param PageRequest page
@param List<String> names
!{var filter = page.url().toJobFilter();}
<form class="filters" role="search">
  <input type="hidden" name="state" value="${filter.get("state")}">
  <input type="hidden" name="cause" value="${filter.get("cause")}">
  <div class="field grow">
    <label for="q">Search</label>
    <input type="search" id="q" name="q" value="${filter.get("contains")}" placeholder="Ids, payloads, keys and errors">
  </div>
  <div class="field">
    <label for="queue">Queue</label>
    <select id="queue" name="queue">
      <option value="">All queues</option>
      @if(filter.has("queue") && !names.contains(filter.get("queue")))<option selected>${filter.get("queue")}</option>@endif
      @for(var name : names)<option selected="${name.equals(filter.get("queue"))}">${name}</option>@endfor
    </select>
  </div>
  @for(var field : FormField.JOB_FILTER)
    @template.field(page, field, filter.get(field.name()))
  @endfor
  <button>Search</button>
</form>
@if(filter.has("cause"))
  <p class="chosen"><span class="muted">Cause</span> <code>${filter.get("cause")}</code> <a href="${page.href(filter.with("cause", null))}">Any cause</a></p>
@endif
