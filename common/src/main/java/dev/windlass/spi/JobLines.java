package dev.windlass.spi;

import dev.windlass.internal.json.Json;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.JobInfo;

/** Jobs as JSON Lines. */
public final class JobLines {
    private JobLines() {}

    /**
     * The job as one line. A payload that cannot stand in one unchanged, since it has a line break or a character that
     * a terminal would act on, is also given exactly, as the string {@code payloadText}.
     */
    public static String exported(JobInfo job) {
        String json = Json.text(job);
        String payload = job.payload().text();
        if (!Strings.printable(payload).equals(payload)) {
            json = json.substring(0, json.length() - 1) + ",\"payloadText\":" + Json.text(payload) + "}";
        }
        return Strings.printable(oneLine(json));
    }

    /** In JSON these can stand only between tokens, where a space means the same. */
    public static String oneLine(String json) {
        return json.replace('\n', ' ').replace('\r', ' ').replace('\t', ' ');
    }
}
