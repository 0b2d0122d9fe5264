package dev.windlass.bench.faults.check;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.windlass.bench.faults.handlers.Journal.Ending;
import dev.windlass.bench.faults.handlers.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An attempt that a handler saw. With no ending, its {@code end} is the end of time. */
public record Seen(Job job, String id, String worker, long start, long end, Ending ending) {
    /** Reads the whole lines of a journal, which may still be growing. */
    public static List<Seen> read(String worker, Path journal) throws IOException {
        String text = Files.readString(journal, US_ASCII);
        Map<String, Seen> bySerial = new HashMap<>();
        text.substring(0, text.lastIndexOf('\n') + 1).lines().forEach(line -> {
            String[] words = line.split(" ", -1);
            long time = Long.parseLong(words[2]);
            if (words[0].equals("start")) {
                Job job = new Job(Kind.valueOf(words[3]), Long.parseLong(words[4]));
                bySerial.put(words[1], new Seen(job, words[5], worker, time, Long.MAX_VALUE, Ending.NONE));
            } else {
                Seen started = requireNonNull(bySerial.get(words[1]), line);
                bySerial.put(words[1], started.ended(time, Ending.valueOf(words[3])));
            }
        });
        return List.copyOf(bySerial.values());
    }

    Seen ended(long time, Ending how) {
        return new Seen(job, id, worker, start, time, how);
    }

    boolean succeeded() {
        return ending == Ending.SUCCEEDED;
    }
}
