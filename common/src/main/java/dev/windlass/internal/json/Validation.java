package dev.windlass.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.internal.text.Strings;
import java.net.URI;

/** Range checks that every face of Windlass shares, so that each has one wording. */
public final class Validation {
    public static final int MAX_KEY_BYTES = 512;

    public static final int MAX_PAYLOAD_BYTES = 1 << 20;

    private Validation() {}

    public static byte[] payloadSize(String field, byte[] json) {
        if (json.length > MAX_PAYLOAD_BYTES) {
            throw new TooLargeException(
                    field,
                    "is " + json.length
                            + " bytes, and the limit is 1 MiB; store the data elsewhere and pass a reference");
        }
        return json;
    }

    public static int range(String field, int value, int least, int most) {
        if (value < least || value > most) {
            String range = most == Integer.MAX_VALUE ? least + " or more" : least + " to " + most;
            throw new InvalidInputException(field, "expected " + range + ", got " + value);
        }
        return value;
    }

    public static int positive(String field, int value) {
        return range(field, value, 1, Integer.MAX_VALUE);
    }

    /** Whether the text can name a queue, a schedule or a namespace. A name of dots alone could not stand in a URL. */
    public static boolean isName(String name) {
        // Every enqueue passes through here, and a pattern costs more than encoding the payload does.
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c > 'z' || !(Character.isLetterOrDigit(c) || c == '.' || c == '_' || c == '-')) {
                return false;
            }
        }
        return !name.isEmpty() && name.length() <= 100 && !name.equals(".") && !name.equals("..");
    }

    public static String name(String field, String name) {
        if (!isName(name)) {
            throw new InvalidInputException(
                    field, "expected 1 to 100 letters, digits, '.', '_' and '-', got " + Strings.quote(name));
        }
        return name;
    }

    /** A URL to call. It may be a secret, so no error repeats it. */
    public static URI url(String field, URI url) {
        if (url.getHost() == null
                || url.getPort() > 65_535
                || !String.valueOf(url.getScheme()).matches("(?i)https?")) {
            throw new InvalidInputException(field, "expected an http:// or https:// URL with a host");
        }
        if (url.getUserInfo() != null) {
            throw new InvalidInputException(field, "has a user name or password, which is not sent; leave it out");
        }
        return url;
    }

    /** An idempotency key, a unique key, a group or a step's name. */
    public static String key(String field, String key) {
        if (key.isEmpty()) {
            throw new InvalidInputException(field, "is empty; give it a value or leave it out");
        }
        // Half a surrogate pair has no UTF-8 form, so two such keys would be stored as one.
        if (key.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
            throw new InvalidInputException(field, "is not valid Unicode");
        }
        int bytes = key.getBytes(UTF_8).length;
        if (bytes > MAX_KEY_BYTES) {
            throw new InvalidInputException(
                    field, "is " + bytes + " bytes, and the limit is " + MAX_KEY_BYTES + "; use a digest of it");
        }
        return key;
    }
}
