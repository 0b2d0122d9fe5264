package dev.windlass.internal.store.schedule;

import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.util.Ids;
import dev.windlass.json.JsonText;
import dev.windlass.schedule.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares a declared payload with a declaration that has only the digest of the payload's bytes. Those bytes had each
 * {@code Set} and {@code Map} in its iteration order, which differs between JVMs.
 */
final class LegacyPayloadDigest {
    private static final Logger LOG = LoggerFactory.getLogger(LegacyPayloadDigest.class);
    private static final int MAX_SEARCH_CHARS = 8 << 20;
    private static final int MAX_SEARCH_DEPTH = 32;

    private LegacyPayloadDigest() {}

    /** Whether {@code declared} has the payload that produced {@code digest}. */
    static boolean matches(String digest, Schedule declared, Optional<StoredSchedule> stored, PayloadCodec codec) {
        Optional<JsonText> encoded = codec.encodeFormat1(declared.payload());
        if (encoded.isEmpty()) {
            return false;
        }
        byte[] payload = encoded.get().bytes();
        if (Ids.digest(payload).equals(digest)) {
            return true;
        }
        Optional<byte[]> original = stored.map(
                        schedule -> schedule.definition().payload().bytes())
                .filter(bytes -> Ids.digest(bytes).equals(digest));
        if (original.isPresent() || declared.payload() instanceof JsonText) {
            // An unedited payload can be replaced by an equal one without loss, and JSON text has a stable order.
            return false;
        }
        Optional<List<String>> orderings = listOrderings(encoded.get().text(), 0);
        if (orderings.isEmpty()) {
            LOG.warn(
                    "Schedule {} keeps its edit or deletion: its payload has too many members to compare with the"
                            + " declaration from before the upgrade. If the payload has changed, set the schedule",
                    declared.id());
            return true;
        }
        return orderings.get().stream().map(Ids::digest).anyMatch(digest::equals);
    }

    /** Lists the compact JSON value with its members and elements in every order, or is empty if there are too many. */
    static Optional<List<String>> listOrderings(String json, int depth) {
        if (json.length() <= 2 || "{[".indexOf(json.charAt(0)) < 0) {
            return Optional.of(List.of(json));
        }
        List<List<String>> orderings = List.of(List.of());
        int memberCount = 0;
        for (String member : splitTopLevel(json.substring(1, json.length() - 1), ',')) {
            String value = splitTopLevel(member, ':').getLast();
            String name = member.substring(0, member.length() - value.length());
            Optional<List<String>> values =
                    depth < MAX_SEARCH_DEPTH ? listOrderings(value, depth + 1) : Optional.empty();
            memberCount++;
            if (values.isEmpty()
                    || (double) orderings.size() * memberCount * values.get().size() * json.length()
                            > MAX_SEARCH_CHARS) {
                return Optional.empty();
            }
            orderings = insertAtEveryIndex(
                    orderings, values.get().stream().map(name::concat).toList());
        }
        return Optional.of(orderings.stream()
                .map(members -> json.charAt(0) + String.join(",", members) + json.charAt(json.length() - 1))
                .toList());
    }

    private static List<List<String>> insertAtEveryIndex(List<List<String>> orderings, List<String> alternatives) {
        List<List<String>> extended = new ArrayList<>();
        for (List<String> ordering : orderings) {
            for (String member : alternatives) {
                for (int index = 0; index <= ordering.size(); index++) {
                    List<String> copy = new ArrayList<>(ordering);
                    copy.add(index, member);
                    extended.add(copy);
                }
            }
        }
        return extended;
    }

    /** Splits text, not a parsed tree, because the digest depends on how each number and string was spelled. */
    private static List<String> splitTopLevel(String text, char separator) {
        List<String> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        boolean inString = false;
        boolean escaped = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (inString) {
                inString = escaped || c != '"';
                escaped = !escaped && c == '\\';
            } else if (c == separator && depth == 0) {
                parts.add(text.substring(start, i));
                start = i + 1;
            } else {
                inString = c == '"';
                depth += "{[".indexOf(c) >= 0 ? 1 : "}]".indexOf(c) >= 0 ? -1 : 0;
            }
        }
        parts.add(text.substring(start));
        return parts;
    }
}
