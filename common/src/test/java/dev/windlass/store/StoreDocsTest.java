package dev.windlass.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.job.JobState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StoreDocsTest {
    private static final Pattern CODE = Pattern.compile("`(\\w+)`");

    /** The rows of the table under a heading, as the words in code type of each cell. */
    private static List<List<List<String>>> table(String heading) throws IOException {
        return Files.readAllLines(Path.of("../docs/store.md")).stream()
                .dropWhile(line -> !line.equals(heading))
                .dropWhile(line -> !line.startsWith("| `"))
                .takeWhile(line -> line.startsWith("| `"))
                .map(row -> Stream.of(row.substring(1).split("\\|"))
                        .map(cell -> CODE.matcher(cell)
                                .results()
                                .map(word -> word.group(1))
                                .toList())
                        .toList())
                .toList();
    }

    @Test
    void theTransitionsAreThoseOfJobState() throws IOException {
        Map<JobState, Set<JobState>> documented = new EnumMap<>(JobState.class);
        for (List<List<String>> row : table("## Transitions")) {
            documented
                    .computeIfAbsent(JobState.parse(row.get(0).get(0)), from -> new HashSet<>())
                    .add(JobState.parse(row.get(1).get(0)));
        }

        for (JobState state : JobState.values()) {
            assertThat(documented.getOrDefault(state, Set.of()))
                    .as("from %s", state)
                    .isEqualTo(state.successors());
        }
    }

    @Test
    void everyKeyOfAQueueIsDescribed() throws IOException {
        assertThat(table("## A queue's keys"))
                .flatMap(row -> row.get(0))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(RedisKeys.QUEUE.names().stream(), RedisKeys.SERIES.names().stream())
                                .toList());
    }
}
