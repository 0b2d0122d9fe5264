package dev.windlass.cron;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds zones by their IANA names, and suggests one for a name that is not among them. */
final class Zones {
    static final ZoneId UTC = ZoneId.of("UTC");

    /** Twice the length of the longest name. */
    private static final int MAX_LENGTH = 64;

    private static final Pattern OFFSET = Pattern.compile("(?:utc|gmt)?([+-])0?([0-9]{1,2})(?::?00)?");

    private static final Map<String, String> NAMES = ZoneId.getAvailableZoneIds().stream()
            .filter(id -> !id.startsWith("SystemV/") && !id.matches("EST|MST|HST"))
            .collect(Collectors.toUnmodifiableMap(id -> id.toLowerCase(Locale.ROOT), id -> id));

    private Zones() {}

    static ZoneId named(String name) {
        String key = name.length() > MAX_LENGTH ? "" : name.strip().toLowerCase(Locale.ROOT);
        String id = NAMES.get(key.equals("z") ? "utc" : key);
        if (id != null) {
            return ZoneId.of(id);
        }
        String places = placesThatUse(key);
        if (!places.isEmpty()) {
            throw new InvalidInputException(
                    "zone", Words.quote(name) + " is an ambiguous abbreviation; name a place, such as " + places);
        }
        throw new InvalidInputException(
                "zone",
                "expected an IANA name such as \"Europe/Paris\" or \"UTC\", got " + Words.quote(name)
                        + fixedOffset(key)
                                .or(() -> nearest(key))
                                .map(guess -> "; did you mean " + guess + "?")
                                .orElse(""));
    }

    private static String placesThatUse(String abbreviation) {
        return switch (abbreviation) {
            case "et", "est", "edt" -> "America/New_York";
            case "ct", "cst", "cdt" -> "America/Chicago or Asia/Shanghai";
            case "mt", "mst", "mdt" -> "America/Denver or America/Phoenix";
            case "pt", "pst", "pdt" -> "America/Los_Angeles or Asia/Manila";
            case "hst" -> "Pacific/Honolulu";
            case "ast" -> "America/Halifax or Asia/Riyadh";
            case "bst" -> "Europe/London or Asia/Dhaka";
            case "cest" -> "Europe/Berlin";
            case "eest" -> "Europe/Athens";
            case "ist" -> "Asia/Kolkata, Europe/Dublin or Asia/Jerusalem";
            case "jst" -> "Asia/Tokyo";
            case "aest", "aedt" -> "Australia/Sydney or Australia/Brisbane";
            default -> "";
        };
    }

    private static Optional<String> fixedOffset(String key) {
        Matcher offset = OFFSET.matcher(key);
        if (!offset.matches()) {
            return Optional.empty();
        }
        String reversed = offset.group(1).equals("+") ? "-" : "+";
        return Optional.ofNullable(NAMES.get("etc/gmt" + reversed + offset.group(2)))
                .map(id -> Words.quote(id) + " (IANA reverses the sign)");
    }

    /** Goes by the city first, since people often leave out the region or get it wrong. */
    private static Optional<String> nearest(String key) {
        String city = city(key);
        return NAMES.keySet().stream()
                .filter(name -> Strings.distance(city, city(name)) <= city.length() / 3)
                .min(Comparator.<String>comparingInt(name -> Strings.distance(city, city(name)))
                        .thenComparingInt(name -> Strings.distance(key, name))
                        .thenComparing(Comparator.naturalOrder()))
                .map(NAMES::get)
                .map(Words::quote);
    }

    private static String city(String name) {
        return name.substring(name.lastIndexOf('/') + 1).replace(' ', '_');
    }
}
