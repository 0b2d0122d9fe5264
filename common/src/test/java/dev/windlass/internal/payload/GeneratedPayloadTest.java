package dev.windlass.internal.payload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.error.InvalidInputException;
import dev.windlass.json.JsonText;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generates and compiles payload types, and checks that each value decodes to an equal value or is rejected. */
class GeneratedPayloadTest {
    private static final long SEED = 20_300_101;
    private static final int TYPE_COUNT = 120;

    /** Java source for a type and a value of it. A value that is not {@code supported} may be rejected. */
    private record Sample(String type, String value, boolean supported) {}

    private static final List<Sample> LEAVES = List.of(
            new Sample("String", "\"a \\ud83c\\udf89 \\0 \\\"\"", true),
            new Sample("String", "\"unpaired \\ud83c x \\udf89 \\ud83c\"", true),
            new Sample("String", "\"\"", true),
            new Sample("Character", "' '", true),
            new Sample("Byte", "(byte) -128", true),
            new Sample("Long", "Long.MIN_VALUE", true),
            new Sample("Float", "Float.MIN_VALUE", true),
            new Sample("Float", "Float.NEGATIVE_INFINITY", true),
            new Sample("Double", "-0.0", true),
            new Sample("Double", "Double.NaN", true),
            new Sample("BigDecimal", "new BigDecimal(\"1.50E+30\")", true),
            new Sample("BigInteger", "BigInteger.TEN.pow(1200)", false),
            new Sample("UUID", "new UUID(-1, 7)", true),
            new Sample("java.net.URI", "java.net.URI.create(\"\")", true),
            new Sample("Instant", "Instant.MAX", true),
            new Sample("Duration", "Duration.ofNanos(-1)", true),
            new Sample("Period", "Period.of(1, -2, 3)", true),
            new Sample("LocalDate", "LocalDate.MIN", true),
            new Sample("LocalTime", "LocalTime.MAX", true),
            new Sample("LocalDateTime", "LocalDateTime.MAX", true),
            new Sample("OffsetDateTime", "OffsetDateTime.parse(\"1890-01-01T00:00+01:55:52\")", true),
            new Sample("ZonedDateTime", "ZonedDateTime.parse(\"2030-10-27T02:30+01:00[Europe/Berlin]\")", true),
            new Sample("ZoneId", "ZoneOffset.UTC", true),
            new Sample("DayOfWeek", "DayOfWeek.MONDAY", true),
            new Sample("Month", "Month.MAY", true),
            new Sample("java.nio.file.Path", "java.nio.file.Path.of(\"a/b c\")", true),
            new Sample("java.sql.Timestamp", "java.sql.Timestamp.from(Instant.ofEpochSecond(-1, 1))", true),
            new Sample("Date", "new java.sql.Timestamp(1)", false),
            new Sample("Calendar", "GregorianCalendar.from(Instant.EPOCH.atZone(ZoneId.of(\"Asia/Tokyo\")))", false),
            new Sample("Object", "5L", false),
            new Sample("Number", "0.1", false));

    private final Random random = new Random(SEED);
    private final List<String> declarations = new ArrayList<>();
    private int nameCount;

    @Test
    void everyPayloadDecodesToAnEqualValueOrIsRejected(@TempDir Path directory) throws Exception {
        List<Sample> samples = new ArrayList<>();
        LEAVES.forEach(leaf -> samples.add(declareRecord(List.of(leaf), "")));
        IntStream.range(0, TYPE_COUNT).forEach(_ -> samples.add(generateRecord(3, "")));
        PayloadCodec codec = new PayloadCodec(List.of());
        List<String> failures = new ArrayList<>();

        try (URLClassLoader loader = compileSamples(samples, directory)) {
            Object[] values =
                    (Object[]) loader.loadClass("Samples").getField("VALUES").get(null);
            for (int index = 0; index < values.length; index++) {
                Object value = values[index];
                JsonText json = null;
                try {
                    json = codec.encode("payload", value);
                    if (!value.equals(codec.decodePayload(json, value.getClass(), null))) {
                        failures.add(samples.get(index).value() + " changed: " + json);
                    }
                } catch (InvalidInputException e) {
                    if (json != null || samples.get(index).supported()) {
                        failures.add(samples.get(index).value() + " failed: " + e.getMessage());
                    }
                }
            }
        }
        assertThat(failures).as("seed %d", SEED).isEmpty();
    }

    private Sample generateSample(int depth) {
        if (depth == 0) {
            return LEAVES.get(random.nextInt(LEAVES.size()));
        }
        return switch (random.nextInt(10)) {
            case 0 -> wrapSample(depth, "List<%s>", "List.<%1$s>of(%2$s, %2$s)", true);
            case 1 -> wrapSample(depth, "Set<%s>", "new HashSet<%1$s>(List.<%1$s>of(%2$s))", true);
            case 2 -> wrapSample(depth, "Map<Long, %s>", "Map.<Long, %1$s>of(10L, %2$s, 9L, %2$s)", true);
            case 3 -> wrapSample(depth, "Optional<%s>", "Optional.<%s>of(%s)", true);
            case 4 -> wrapSample(depth, "List<Optional<%s>>", "Collections.<Optional<%1$s>>singletonList(null)", false);
            case 5 -> generateRecord(depth - 1, "");
            case 6 -> generateSealedType(depth - 1);
            case 7 -> generateClass(depth - 1);
            default -> generateSample(0);
        };
    }

    private Sample wrapSample(int depth, String typeFormat, String valueFormat, boolean supported) {
        Sample element = generateSample(depth - 1);
        return new Sample(
                typeFormat.formatted(element.type()),
                valueFormat.formatted(element.type(), element.value()),
                supported && element.supported());
    }

    private Sample generateRecord(int depth, String supertypes) {
        return declareRecord(
                IntStream.range(0, 1 + random.nextInt(2))
                        .mapToObj(_ ->
                                random.nextInt(25) == 0 ? new Sample("String", "null", false) : generateSample(depth))
                        .toList(),
                supertypes);
    }

    private Sample declareRecord(List<Sample> components, String supertypes) {
        String name = "R" + nameCount++;
        String parameters = IntStream.range(0, components.size())
                .mapToObj(index -> components.get(index).type() + " value" + index)
                .collect(Collectors.joining(", "));
        String getter = random.nextBoolean() ? "public int getValue0() { return 0; }" : "";
        declarations.add("record %s(%s) %s { %s }".formatted(name, parameters, supertypes, getter));
        return new Sample(
                name,
                components.stream().map(Sample::value).collect(Collectors.joining(", ", "new " + name + "(", ")")),
                components.stream().allMatch(Sample::supported));
    }

    private Sample generateSealedType(int depth) {
        String name = "S" + nameCount++;
        declarations.add("sealed interface " + name + " {}");
        generateRecord(0, "implements " + name);
        Sample subtype = generateRecord(depth, "implements " + name);
        return new Sample(name, subtype.value(), subtype.supported());
    }

    private Sample generateClass(int depth) {
        String name = "C" + nameCount++;
        Sample field = generateSample(depth);
        boolean hasGetter = random.nextBoolean();
        declarations.add("""
                static final class %1$s {
                    private %2$s value;
                    public int version;
                    %1$s set(%2$s value) { this.value = value; return this; }
                    %3$s %2$s getValue() { return value; }
                    public boolean equals(Object other) { return other instanceof %1$s that && Objects.equals(value, that.value); }
                    public int hashCode() { return Objects.hashCode(value); }
                }""".formatted(name, field.type(), hasGetter ? "public" : "private"));
        return new Sample(name, "new " + name + "().set(" + field.value() + ")", hasGetter && field.supported());
    }

    private URLClassLoader compileSamples(List<Sample> samples, Path directory) throws Exception {
        Path source = Files.writeString(
                directory.resolve("Samples.java"),
                "import java.math.*; import java.time.*; import java.util.*; public class Samples {"
                        + String.join("\n", declarations)
                        + samples.stream()
                                .map(Sample::value)
                                .collect(Collectors.joining(",\n", "public static final Object[] VALUES = {", "}; }")));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", directory.toString(), source.toString()))
                .isZero();
        return new URLClassLoader(
                new URL[] {directory.toUri().toURL()}, getClass().getClassLoader());
    }
}
