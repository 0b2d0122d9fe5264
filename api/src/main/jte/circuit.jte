@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.api.dashboard.PageRequest
@import dev.windlass.queue.OpenCircuit
@param PageRequest page
@param OpenCircuit circuit
@if(circuit != null)
  <p class="banner bad">
    The circuit opened ${formatRelative(circuit.openedAt(), page.now())}, and closes at the first success.
    @if(circuit.nextProbeAt().isAfter(page.now()))The next probe starts ${formatRelative(circuit.nextProbeAt(), page.now())}.@else The next job starts as a probe.@endif
    <a href="${page.href("/jobs/" + circuit.lastFailedJob())}">See the last failure</a>
  </p>
@endif
