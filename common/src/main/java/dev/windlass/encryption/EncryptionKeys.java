package dev.windlass.encryption;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.UserInput;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/**
 * The keys of a client. The first key encrypts, and every key decrypts. No message or {@code toString} shows a key.
 *
 * @param keys empty if the client does not encrypt
 */
public record EncryptionKeys(List<Key> keys) {
    /** The environment variable that a client reads if its options have no keys. */
    public static final String VARIABLE = "WINDLASS_ENCRYPTION_KEYS";

    /** No encryption. */
    public static final EncryptionKeys NONE = new EncryptionKeys(List.of());

    private static final Pattern ID = Pattern.compile("[\\w.-]{1,20}");
    private static final Set<Integer> KEY_LENGTHS = Set.of(16, 24, 32);

    /**
     * One key.
     *
     * @param id names the key in error messages, and is stored with every value that the key encrypts
     */
    public record Key(String id, SecretKey secret) {
        public Key {
            if (!ID.matcher(id).matches()) {
                throw new InvalidInputException("", "expected an id of 1 to 20 letters, digits, \"_\", \".\" or \"-\"");
            }
        }

        @Override
        public String toString() {
            return id + ":***";
        }
    }

    public EncryptionKeys {
        keys = List.copyOf(keys);
        Set<String> ids = new HashSet<>();
        for (Key key : keys) {
            if (!ids.add(key.id())) {
                throw new InvalidInputException("", "two keys have the id \"" + key.id() + "\"");
            }
        }
    }

    /**
     * Parses {@code id:BASE64} entries that are separated by commas or line breaks.
     *
     * @param source the name of the setting, for error messages
     */
    public static EncryptionKeys parse(String source, String text) {
        List<String> entries = Stream.of(text.split("[,\\r\\n]"))
                .map(UserInput::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
        if (entries.isEmpty()) {
            // An unset shell variable or secret must not turn encryption off.
            throw new InvalidInputException(
                    source, "is empty; expected id:BASE64, or leave it unset for no encryption");
        }
        List<Key> keys = new ArrayList<>();
        try {
            entries.forEach(entry -> keys.add(parseKey(entry)));
            return new EncryptionKeys(keys);
        } catch (InvalidInputException e) {
            throw e.under(keys.size() < entries.size() ? source + "[" + keys.size() + "]" : source);
        }
    }

    /** The keys in {@value #VARIABLE}, or {@link #NONE} if {@code environment} does not have that variable. */
    public static EncryptionKeys fromEnvironment(Map<String, String> environment) {
        String text = environment.get(VARIABLE);
        return text == null ? NONE : parse(VARIABLE, text);
    }

    private static Key parseKey(String entry) {
        String[] parts = entry.split(":", 2);
        if (parts.length < 2) {
            throw new InvalidInputException("", "expected id:BASE64, found no \":\"");
        }
        byte[] secret;
        try {
            secret = Base64.getDecoder().decode(UserInput.strip(parts[1]));
        } catch (IllegalArgumentException _) {
            throw new InvalidInputException("", "the key is not Base64; generate one with: openssl rand -base64 32");
        }
        if (!KEY_LENGTHS.contains(secret.length)) {
            throw new InvalidInputException(
                    "",
                    "expected a key of 16, 24 or 32 bytes, got " + secret.length
                            + "; generate one with: openssl rand -base64 32");
        }
        return new Key(UserInput.strip(parts[0]), new SecretKeySpec(secret, "AES"));
    }
}
