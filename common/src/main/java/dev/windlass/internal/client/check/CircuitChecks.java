package dev.windlass.internal.client.check;

import dev.windlass.check.Finding;
import dev.windlass.check.Finding.Kind;
import dev.windlass.check.Severity;
import dev.windlass.queue.OpenCircuit;
import dev.windlass.queue.QueueInfo;
import java.util.Optional;

/** Finds open circuits. Their jobs neither die nor retry, so no other check reports the outage early. */
final class CircuitChecks {
    private CircuitChecks() {}

    static Optional<Finding> checkCircuits(QueueInfo queue) {
        OpenCircuit circuit = queue.circuit();
        if (circuit != null) {
            return Optional.of(QueueChecks.createFinding(
                    Kind.CIRCUIT_OPEN,
                    Severity.CRITICAL,
                    queue.name(),
                    "Its circuit is open after consecutive failures, with " + QueueChecks.describeBacklog(queue) + ".",
                    "Read the error with `windlass jobs show " + circuit.lastFailedJob()
                            + "`, and fix the cause. The first probe that succeeds closes the circuit."));
        }
        if (queue.openGroupCircuits() == 0) {
            return Optional.empty();
        }
        return Optional.of(QueueChecks.createFinding(
                Kind.CIRCUIT_OPEN,
                QueueChecks.getIntendedBacklogSeverity(queue),
                queue.name(),
                "It has " + QueueChecks.formatCount(queue.openGroupCircuits(), "group") + " with an open circuit.",
                "List them with `windlass groups circuits " + queue.name()
                        + "`. A group's first probe that succeeds closes its circuit."));
    }
}
