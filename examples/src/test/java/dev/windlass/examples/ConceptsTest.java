package dev.windlass.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ConceptsTest {
    private static final Pattern TRANSITION = Pattern.compile("(?m)^ +(\\w+) --> (\\w+):");

    private record Transition(JobState from, JobState to) {}

    @Test
    void theStateDiagramReachesEveryStateByValidTransitions() throws IOException {
        List<Transition> transitions = TRANSITION
                .matcher(Files.readString(Path.of("../docs/concepts.md")))
                .results()
                .map(match -> new Transition(JobState.parse(match.group(1)), JobState.parse(match.group(2))))
                .toList();

        assertThat(transitions)
                .allMatch(transition -> transition.from().successors().contains(transition.to()));
        assertThat(transitions).extracting(Transition::to).contains(JobState.values());
    }
}
