package dev.windlass.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Ids;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The queues that get a job for each event of a type.
 *
 * @param owner who last applied or declared it
 */
public record Subscription(
        String type,
        List<String> queues,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String owner) {
    private static final Pattern TYPE = Pattern.compile("[!-~]{1,200}");
    private static final int MAX_QUEUES = 100;

    public Subscription {
        checkType(type);
        queues = queues.stream()
                .map(queue -> Validation.name("queues", queue))
                .distinct()
                .sorted()
                .toList();
        if (queues.size() > MAX_QUEUES) {
            throw new InvalidInputException(
                    "queues", "expected at most " + MAX_QUEUES + " queues, got " + queues.size());
        }
    }

    /** An opaque value that differs whenever the queues differ, for a conditional change. */
    public String version() {
        return Ids.digest(type + " " + String.join(" ", queues));
    }

    /** A type travels in HTTP headers, so it is 1 to 200 visible ASCII characters. */
    public static String checkType(String type) {
        if (!TYPE.matcher(type).matches()) {
            throw new InvalidInputException(
                    "type",
                    "expected 1 to 200 ASCII characters with no blank, such as \"user.created\", got "
                            + Strings.quote(type));
        }
        return type;
    }
}
