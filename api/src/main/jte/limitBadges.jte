<%-- Why a queue or a group starts no jobs. --%>
@import static dev.windlass.api.dashboard.DisplayFormat.*
@import dev.windlass.queue.OpenCircuit
@import java.time.Instant
@param boolean paused
@param Instant heldUntil
@param OpenCircuit circuit
@if(paused)@template.badge("paused")@endif
@if(heldUntil != null)<span class="badge paused" title="A handler throttled it until ${formatUtc(heldUntil)}">held</span>@endif
@if(circuit != null)<span class="badge bad" title="Open since ${formatUtc(circuit.openedAt())}">circuit open</span>@endif
