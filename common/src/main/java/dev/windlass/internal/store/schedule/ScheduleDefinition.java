package dev.windlass.internal.store.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.cron.Cron;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.store.format.RecordEncryption;
import dev.windlass.json.JsonText;
import dev.windlass.schedule.Missed;
import dev.windlass.schedule.Overlap;
import dev.windlass.schedule.Schedule;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A schedule's fields as they are stored, which scripts do not parse. It has no {@code pingUrl}. */
public final class ScheduleDefinition {
    static final String PAYLOAD = "payload";
    static final List<String> FIELD_NAMES =
            List.of("queue", PAYLOAD, "timing", "zone", "overlap", "missed", "startWithin", "expectSuccessWithin");

    // Thousands of schedules typically share a few expressions.
    private static final int MAX_CACHED_CRONS = 10_000;
    private static final Map<List<String>, Cron> CRONS = new ConcurrentHashMap<>();

    private final LuaTable fields;

    private final ValueCipher cipher;
    private final boolean encryptionCurrent;

    /** The payload in {@code fields} is decrypted, unless {@code cipher} lacks its key: a scheduler needs no key to fire ticks. */
    private ScheduleDefinition(LuaTable fields, ValueCipher cipher) {
        byte[] payload = fields.bytes(PAYLOAD);
        this.fields =
                payload == null || cipher.lacksKeyOf(payload) ? fields : fields.put(PAYLOAD, cipher.decrypt(payload));
        this.cipher = cipher;
        this.encryptionCurrent = payload == null || cipher.isCurrent(payload);
    }

    public static ScheduleDefinition of(Schedule schedule, PayloadCodec codec, ValueCipher cipher) {
        byte[] payload = codec.encode(PAYLOAD, schedule.payload()).bytes();
        return unpack(
                new LuaTable()
                        .put("queue", schedule.queue())
                        .put(PAYLOAD, PayloadCodec.checkSize(PAYLOAD, payload))
                        .put("timing", schedule.formatTiming())
                        .put("zone", schedule.zone().getId())
                        .put("overlap", schedule.overlap().toString())
                        .put("missed", schedule.missed().toString())
                        .put("startWithin", formatDuration(schedule.startWithin()))
                        .put("expectSuccessWithin", formatDuration(schedule.expectSuccessWithin()))
                        .pack(),
                cipher);
    }

    /** A missing or corrupt definition has no fields. */
    static ScheduleDefinition unpack(byte @Nullable [] packed, ValueCipher cipher) {
        try {
            return new ScheduleDefinition(packed == null ? new LuaTable() : LuaTable.unpack(packed), cipher);
        } catch (RuntimeException e) {
            return new ScheduleDefinition(new LuaTable(), cipher);
        }
    }

    public byte[] pack() {
        LuaTable stored = new LuaTable();
        stored.fields().putAll(fields.fields());
        return stored.put(PAYLOAD, cipher.encrypt(getPayloadBytes())).pack();
    }

    /** Whether the stored payload is encrypted as it would be now. */
    boolean isEncryptionCurrent() {
        return encryptionCurrent;
    }

    byte[] encodeRecord(byte[] header) {
        return RecordEncryption.encode(header, getPayloadBytes(), cipher);
    }

    byte[] getPayloadBytes() {
        return requireNonNullElse(fields.bytes(PAYLOAD), JsonText.NULL.bytes());
    }

    /** Validates the fields with this release's rules and this JDK's time zones. */
    Schedule parseSchedule(String id) {
        if (!fields.has("timing") || fields.bytes(PAYLOAD) == null) {
            throw new InvalidInputException("", "the stored definition is missing or corrupt");
        }
        String expression = cronExpression();
        Cron cron = expression == null ? null : parseCron(expression, zoneName());
        return new Schedule(
                id,
                fields.text("queue"),
                ValueCipher.isEncrypted(getPayloadBytes()) ? JsonText.NULL : payload(),
                cron,
                parseDuration("every", findTiming("every")),
                parseDuration("after", findTiming("after")),
                cron == null ? Cron.zone(zoneName()) : cron.zone(),
                JsonField.choice("overlap", fields.text("overlap"), Overlap.class),
                JsonField.choice("missed", fields.text("missed"), Missed.class),
                parseDuration("startWithin", fields.textOrNull("startWithin")),
                parseDuration("expectSuccessWithin", fields.textOrNull("expectSuccessWithin")),
                null);
    }

    public JsonText payload() {
        return JsonText.trusted(cipher.decrypt(getPayloadBytes()));
    }

    public @Nullable String cronExpression() {
        return findTiming("cron");
    }

    public String zoneName() {
        return fields.text("zone");
    }

    /** The stored policy, or the default if this release does not know it. */
    public Overlap overlap() {
        return findPolicy("overlap", Overlap.SKIP);
    }

    /** The stored policy, or the default if this release does not know it. */
    public Missed missed() {
        return findPolicy("missed", Missed.ONCE);
    }

    byte @Nullable [] getField(String name) {
        return fields.bytes(name);
    }

    boolean hasSameFields(ScheduleDefinition other) {
        return FIELD_NAMES.stream().allMatch(name -> Arrays.equals(getField(name), other.getField(name)));
    }

    /** This definition, with the named fields taken from {@code source}. */
    ScheduleDefinition withFields(ScheduleDefinition source, List<String> names) {
        LuaTable merged = new LuaTable();
        FIELD_NAMES.forEach(name -> merged.put(name, (names.contains(name) ? source : this).getField(name)));
        return new ScheduleDefinition(merged, cipher);
    }

    private @Nullable String findTiming(String kind) {
        String timing = fields.text("timing");
        return timing.startsWith(kind + " ") ? timing.substring(kind.length() + 1) : null;
    }

    private <E extends Enum<E>> E findPolicy(String name, E defaultPolicy) {
        return Stream.of(defaultPolicy.getDeclaringClass().getEnumConstants())
                .filter(policy -> policy.toString().equals(fields.text(name)))
                .findFirst()
                .orElse(defaultPolicy);
    }

    private static Cron parseCron(String expression, String zone) {
        if (CRONS.size() > MAX_CACHED_CRONS) {
            CRONS.clear();
        }
        return CRONS.computeIfAbsent(List.of(expression, zone), _ -> Cron.of(expression, Cron.zone(zone)));
    }

    private static @Nullable String formatDuration(@Nullable Duration duration) {
        return duration == null ? null : Durations.format(duration);
    }

    private static @Nullable Duration parseDuration(String field, @Nullable String text) {
        return text == null ? null : Durations.parse(field, text);
    }
}
