@import dev.windlass.api.dashboard.ChartModel
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.series.Window
@import java.util.List
@param PageRequest page
@param String title
@param List<ChartModel> plots
<div class="heading">
  <h2>${title}</h2>
  <nav class="segments" aria-label="Period">
    @for(var window : Window.values())
      <a href="${page.href(page.url().with("window", window))}" aria-current="${ChartModel.parseWindow(page.url()) == window ? "true" : null}">${window.toString()}</a>
    @endfor
  </nav>
</div>
<div class="plots">
  @for(var plot : plots)
    <figure class="card">
      <figcaption><span>${plot.title()}</span> <strong>${plot.figure()}</strong> <span class="muted">${plot.note()}</span></figcaption>
      <div class="plot" data-plot="${plot.json()}" aria-hidden="true"></div>
    </figure>
  @endfor
</div>
