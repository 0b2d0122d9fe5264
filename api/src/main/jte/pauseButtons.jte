<%-- Resuming a queue or a group also closes its circuit. --%>
@import dev.windlass.api.dashboard.PageRequest
@param PageRequest page
@param boolean paused
@param boolean circuitOpen
@if(paused)
  @template.button(page, "resume", "Resume", true)
@else
  @if(circuitOpen)@template.button(page, "resume", "Close the circuit")@endif
  @template.button(page, "pause", "Pause")
@endif
