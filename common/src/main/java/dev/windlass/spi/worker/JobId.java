package dev.windlass.spi.worker;

import dev.windlass.error.NotFoundException;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Ids;
import dev.windlass.internal.util.UuidIds;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job's id: its queue, an underscore, and the 16 characters that name it there. So the id alone finds the job. */
public record JobId(String queue, String local) {
    private static final Pattern FORM = Pattern.compile("(.{1,100})_([0-9A-Za-z]{" + Ids.LENGTH + "})");

    /**
     * Also accepts the queue, an underscore and the job's SQS {@code MessageId}. No job has a malformed id, so that is a
     * {@link NotFoundException}.
     */
    public static JobId parse(String id) {
        Matcher parts = FORM.matcher(id);
        if (!parts.matches() || !Validation.isName(parts.group(1))) {
            int localIndex = id.lastIndexOf('_') + 1;
            String local = UuidIds.fromUuid(id.substring(localIndex));
            if (local != null) {
                return parse(id.substring(0, localIndex) + local);
            }
            throw new NotFoundException(
                    "there is no job " + Strings.quote(id) + "; an id looks like hello_4fQx9KmT02aZr7Bc");
        }
        return new JobId(parts.group(1), parts.group(2));
    }

    /** The job that an entry of one of the queue's indexes stands for. */
    public static JobId ofEntry(String queue, String entry) {
        return new JobId(queue, entry.substring(entry.length() - Ids.LENGTH));
    }

    public NotFoundException notFound() {
        return new NotFoundException(
                "there is no job \"" + this + "\"; it may have been deleted, or have left the history");
    }

    @Override
    public String toString() {
        return queue + "_" + local;
    }
}
