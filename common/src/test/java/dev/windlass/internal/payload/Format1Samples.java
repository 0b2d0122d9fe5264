package dev.windlass.internal.payload;

import dev.windlass.job.Job;
import dev.windlass.job.JobName;
import dev.windlass.job.JobOptions;
import dev.windlass.job.JobQueue;
import dev.windlass.job.OnDuplicate;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Backoff;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.*;
import java.util.*;
import org.jspecify.annotations.Nullable;

/** The values whose encodings and digests, as commit 7ef0929 computed them, are in {@code format1-payloads.tsv}. */
final class Format1Samples {
    enum Plan {
        FREE,
        PRO;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Scalars(
            long id, double ratio, float weight, BigDecimal amount, char grade, boolean paid, Plan plan, UUID uuid) {}

    record Text(String value) {}

    record Times(
            Instant instant,
            OffsetDateTime offset,
            ZonedDateTime zoned,
            LocalDate date,
            LocalTime time,
            LocalDateTime local,
            Duration duration,
            Period period,
            YearMonth yearMonth,
            MonthDay monthDay,
            Year year,
            Month month,
            DayOfWeek day,
            ZoneId zone) {}

    record Legacy(Date date, Timestamp timestamp, Path path, Locale locale, Currency currency) {}

    record Containers(
            List<Text> lines,
            Map<Plan, Integer> counts,
            Optional<String> coupon,
            @Nullable String note) {}

    record Tagged(Set<String> tags) {}

    record Notice(List<String> to) {
        public List<String> getRecipients() {
            return to;
        }
    }

    static final class Bean {
        private String zone = "";
        private int amount;

        public String getZone() {
            return zone;
        }

        public void setZone(String zone) {
            this.zone = zone;
        }

        public int getAmount() {
            return amount;
        }

        public void setAmount(int amount) {
            this.amount = amount;
        }
    }

    static final class Link {
        private String address = "";

        public String getURL() {
            return address;
        }

        public void setURL(String url) {
            address = url;
        }
    }

    record Titles(Map<Locale, String> byLocale, Link link) {}

    @JobQueue("account")
    sealed interface Account extends Job {}

    @JobName("opened")
    record Opened(String owner) implements Account {}

    static final JobOptions ALL_OPTIONS = JobOptions.NONE
            .delay(Duration.ofSeconds(90))
            .uniqueKey("unique")
            .onDuplicate(OnDuplicate.REPLACE)
            .priority(7)
            .group("tenant-é")
            .expiresIn(Duration.ofHours(2))
            .maxAttempts(4)
            .backoff(Backoff.DEFAULT)
            .timeout(Duration.ofMinutes(3));

    private Format1Samples() {}

    @SuppressWarnings("JavaUtilDate")
    static Map<String, Object> createSamples() {
        Instant instant = Instant.parse("2030-01-02T03:04:05.123456789Z");
        ZonedDateTime zoned = instant.atZone(ZoneId.of("Europe/Istanbul"));
        Bean bean = new Bean();
        bean.setZone("north");
        bean.setAmount(1999);
        Map<String, Object> samples = new LinkedHashMap<>();
        samples.put(
                "scalars",
                new Scalars(Long.MAX_VALUE, 2e23, 0.1f, new BigDecimal("19.90"), 'A', true, Plan.PRO, new UUID(1, 2)));
        samples.put("unicode", new Text("josé 🎉 a/b \"quoted\"\n\u0001"));
        samples.put("long-member", new Text("é🎉".repeat(90)));
        samples.put(
                "times",
                new Times(
                        instant,
                        zoned.toOffsetDateTime(),
                        zoned,
                        zoned.toLocalDate(),
                        LocalTime.NOON,
                        zoned.toLocalDateTime(),
                        Duration.ofMillis(1500),
                        Period.ofDays(3),
                        YearMonth.of(2030, 1),
                        MonthDay.of(1, 2),
                        Year.of(2030),
                        Month.MARCH,
                        DayOfWeek.MONDAY,
                        zoned.getZone()));
        samples.put(
                "legacy",
                new Legacy(
                        new Date(1_900_000_000_123L),
                        new Timestamp(1_900_000_000_123L),
                        Path.of("/srv/a b.csv"),
                        Locale.CANADA_FRENCH,
                        Currency.getInstance("EUR")));
        samples.put(
                "containers",
                new Containers(
                        List.of(new Text("b"), new Text("a")),
                        new EnumMap<>(Map.of(Plan.FREE, 1, Plan.PRO, 2)),
                        Optional.empty(),
                        null));
        samples.put("set", new Tagged(new LinkedHashSet<>(List.of("b", "c", "a"))));
        samples.put("getter", new Notice(List.of("a@example.com")));
        samples.put("bean", bean);
        Link link = new Link();
        link.setURL("/a");
        samples.put("names", new Titles(Map.of(Locale.UK, "colour"), link));
        samples.put("sealed", new Opened("ada"));
        samples.put(
                "raw", JsonText.parse("{ \"b\": [1.0, -0, 1e3, null, {}], \"\\u00e9\": \"\\ud83c\", \"b\": true }"));
        return samples;
    }
}
