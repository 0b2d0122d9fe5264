package dev.windlass.cli.admin;

import dev.windlass.Windlass;
import dev.windlass.error.InvalidInputException;
import dev.windlass.job.JobFilter;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** The conditions that choose jobs. A job must meet all that are given. */
class FilterFlags extends Flags {
    @Option(names = "--queue", paramLabel = "QUEUE", description = "Only this queue's jobs.")
    String queue;

    @Option(names = "--error", paramLabel = "TEXT", description = "Text in the latest error, in any letter case.")
    String error;

    @Option(
            names = "--contains",
            paramLabel = "TEXT",
            description = "Text in the id, the payload, a key, the group or the latest error.")
    String contains;

    @Option(names = "--cause", paramLabel = "CAUSE", description = "A cause, exactly as \"dlq summary\" gives it.")
    String cause;

    @Option(names = "--group", paramLabel = "GROUP", description = "Exactly this group.")
    String group;

    @Option(names = "--tag", paramLabel = "TAG", description = "Exactly this tag.")
    String tag;

    @Option(
            names = "--since",
            paramLabel = "WHEN",
            description = "Died (or, if not dead, was created) at or after this time, or this long ago.")
    String since;

    @Option(names = "--until", paramLabel = "WHEN", description = "The same, at or before.")
    String until;

    @Option(names = "--all", description = "Every job. A bulk change needs this or a filter.")
    Boolean all;

    final JobFilter read(Windlass windlass) {
        ObjectNode given = given();
        boolean timed = given.has("since") || given.has("until");
        return JobFilter.fromJson(given, timed ? now(windlass) : Instant.EPOCH);
    }

    /** The jobs that are named one by one. If there are none, {@link #read} chooses them. */
    final List<String> named(Windlass windlass, List<String> ids) {
        ObjectNode given = given();
        if (!ids.isEmpty()) {
            if (!given.isEmpty()) {
                throw new InvalidInputException("", "give either ids or filters, not both");
            }
            return ids.stream().distinct().toList();
        }
        if (!given.has("uniqueKey")) {
            return List.of();
        }
        String key = given.remove("uniqueKey").asString();
        String only = given.has("queue") ? given.remove("queue").asString() : null;
        if (!given.isEmpty()) {
            throw new InvalidInputException("uniqueKey", "names one job, so it goes with no filter but --queue");
        }
        return List.of(UniqueKey.holder(windlass, only, key));
    }

    static Instant now(Windlass windlass) {
        return windlass.runtime().fetchNow();
    }

    /** The filters of {@code jobs}, whose jobs are not all dead. */
    static final class AnyState extends FilterFlags {
        @Option(
                names = "--state",
                paramLabel = "STATE",
                description = "scheduled, waiting, running, retrying, succeeded, dead or cancelled.")
        String state;

        @Option(names = "--unique-key", paramLabel = "KEY", description = "The unfinished job that has this key.")
        String uniqueKey;
    }
}
