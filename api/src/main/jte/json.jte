@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.json.JsonText
@param String title
@param JsonText value
@if(value != null)
  <section class="card"><h2>${title}</h2><pre tabindex="0">${formatIndented(value, 20_000)}</pre></section>
@endif
