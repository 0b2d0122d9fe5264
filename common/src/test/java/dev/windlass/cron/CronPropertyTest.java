package dev.windlass.cron;

import static java.time.DayOfWeek.SATURDAY;
import static java.time.DayOfWeek.SUNDAY;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares the evaluator with plain walks that share none of its code: each field is made with its own meaning. */
class CronPropertyTest {
    private static final int DAY = 86_400;

    private record Part(String text, IntPredicate matches) {}

    private record DayPart(String text, Predicate<LocalDate> matches) {}

    @ParameterizedTest
    @CsvSource({
        "America/New_York, 2024", "Europe/London, 2041", "Europe/Dublin, 2023", "Australia/Lord_Howe, 2024",
        "America/Sao_Paulo, 2017", "America/Havana, 2024", "America/Santiago, 2023", "Asia/Beirut, 2022",
        "Africa/Casablanca, 2023", "Antarctica/Troll, 2024", "Pacific/Chatham, 2024", "America/St_Johns, 2009",
        "Asia/Kathmandu, 1985", "Africa/Monrovia, 1972", "Pacific/Apia, 2011", "Pacific/Kwajalein, 1969"
    })
    void ticksAroundClockChangesAreThoseOfASecondBySecondWalk(ZoneId zone, int year) {
        Random random = new Random(zone.getId().hashCode());
        Instant from = LocalDate.of(year, 1, 1).atStartOfDay(zone).toInstant();
        int ticks = 0;
        for (ZoneOffsetTransition change = zone.getRules().nextTransition(from);
                change != null && change.getDateTimeBefore().getYear() <= year + 1;
                change = zone.getRules().nextTransition(change.getInstant())) {
            int reach = 2 * 3600 + (int) change.getDuration().abs().toSeconds();
            long start = change.toEpochSecond() - reach;
            long[] clock = new long[2 * reach];
            for (int i = 0; i < clock.length; i++) {
                clock[i] = start
                        + i
                        + zone.getRules()
                                .getOffset(Instant.ofEpochSecond(start + i))
                                .getTotalSeconds();
            }
            for (int round = 0; round < 20; round++) {
                ticks += compare(random, zone, change, start, clock);
            }
        }
        assertThat(ticks).isGreaterThan(20);
    }

    private static int compare(Random random, ZoneId zone, ZoneOffsetTransition change, long start, long[] clock) {
        int weekday = change.getDateTimeBefore().getDayOfWeek().getValue() % 7;
        Part second = part(random, 60, 0);
        Part minute = part(random, 60, 0);
        Part hour = part(random, 24, change.getDateTimeBefore().getHour());
        Part day = random.nextBoolean() ? new Part("*", value -> true) : part(random, 7, weekday);
        Cron cron = Cron.of(String.join(" ", second.text, minute.text, hour.text, "* *", day.text), zone);
        boolean fixedTime = !minute.text.matches("(\\*|0/).*")
                && !hour.text.matches("(\\*|0/).*")
                && !IntStream.range(0, 24).allMatch(hour.matches);

        NavigableSet<Long> ticks = new TreeSet<>();
        long highest = clock[0] - 1;
        for (int i = 0; i < clock.length; i++) {
            // A fixed time fires when the clock first reaches or passes it; any other, whenever the clock shows it.
            for (long reading = fixedTime ? highest + 1 : clock[i]; reading <= clock[i]; reading++) {
                int time = Math.floorMod(reading, DAY);
                if (hour.matches.test(time / 3600)
                        && minute.matches.test(time / 60 % 60)
                        && second.matches.test(time % 60)
                        && day.matches.test(Math.floorMod(Math.floorDiv(reading, DAY) + 4, 7))) {
                    ticks.add(start + i);
                }
            }
            highest = Math.max(highest, clock[i]);
        }

        long end = start + clock.length;
        long shift = change.getDuration().abs().toSeconds();
        List<Long> probes = new ArrayList<>(random.longs(15, start, end).boxed().toList());
        for (long nudge = -2; nudge <= 1; nudge++) {
            long at = change.toEpochSecond() + nudge;
            probes.addAll(List.of(at - shift, at, at + shift));
        }
        for (long probe : probes) {
            Instant at = Instant.ofEpochSecond(probe, random.nextInt(2) * 999_999_999L);
            assertThat(cron.next(at).map(ZonedDateTime::toEpochSecond).filter(tick -> tick < end))
                    .as("%s after %s", cron, at)
                    .isEqualTo(Optional.ofNullable(ticks.higher(probe)));
            assertThat(cron.previous(at).map(ZonedDateTime::toEpochSecond).filter(tick -> tick >= start))
                    .as("%s at or before %s", cron, at)
                    .isEqualTo(Optional.ofNullable(ticks.floor(probe)));
        }
        return ticks.size();
    }

    /** A field of the values 0 to size - 1, which often takes in those around a given one. */
    private static Part part(Random random, int size, int around) {
        int a = random.nextBoolean() ? Math.floorMod(around - random.nextInt(2), size) : random.nextInt(size);
        int b = random.nextInt(size);
        int step = 1 + random.nextInt(size / 2);
        IntPredicate inRange = value -> a <= b ? value >= a && value <= b : value >= a || value <= b;
        return switch (random.nextInt(7)) {
            case 0 -> new Part("*", value -> true);
            case 1 -> new Part("*/" + step, value -> value % step == 0);
            case 2 -> new Part(a + "," + b, value -> value == a || value == b);
            case 3 -> new Part(a + "-" + b, inRange);
            case 4 -> new Part(a + "-" + b + "/" + step, inRange.and(value -> (value - a + size) % size % step == 0));
            case 5 -> new Part(a + "/" + step, value -> value >= a && (value - a) % step == 0);
            default -> new Part("" + a, value -> value == a);
        };
    }

    @Test
    void daysAreThoseOfADayByDayWalk() {
        Random random = new Random(4);
        for (int round = 0; round < 300; round++) {
            DayPart date = monthDay(random);
            DayPart weekday = weekday(random);
            boolean both = date.text.startsWith("*") || weekday.text.startsWith("*");
            Predicate<LocalDate> matches = both ? date.matches.and(weekday.matches) : date.matches.or(weekday.matches);
            Cron cron = Cron.of("0 0 " + date.text + " * " + weekday.text);
            LocalDate first = LocalDate.of(2020 + random.nextInt(100), 1, 1);
            List<ZonedDateTime> ticks = first.datesUntil(first.plusYears(1))
                    .filter(matches)
                    .map(day -> day.atStartOfDay(cron.zone()))
                    .toList();
            for (int i = 1; i < ticks.size(); i++) {
                assertThat(cron.next(ticks.get(i - 1).toInstant()))
                        .as("%s", cron)
                        .contains(ticks.get(i));
                assertThat(cron.previous(ticks.get(i).toInstant().minusSeconds(1)))
                        .as("%s", cron)
                        .contains(ticks.get(i - 1));
            }
        }
    }

    private static DayPart monthDay(Random random) {
        int n = 1 + random.nextInt(30);
        return switch (random.nextInt(7)) {
            case 0 -> new DayPart("*", day -> true);
            case 1 -> new DayPart("*/3", day -> day.getDayOfMonth() % 3 == 1);
            case 2 -> new DayPart("L-" + n, day -> day.getDayOfMonth() + n == day.lengthOfMonth());
            case 3 -> new DayPart(n + "W", day -> isWeekdayNearest(day, n));
            case 4 -> new DayPart("LW", day -> isWeekdayNearest(day, day.lengthOfMonth()));
            case 5 -> new DayPart("L-" + n + "W", day -> isWeekdayNearest(day, day.lengthOfMonth() - n));
            default ->
                new DayPart(
                        n + ",L",
                        day -> day.getDayOfMonth() == n || day.plusDays(1).getDayOfMonth() == 1);
        };
    }

    private static DayPart weekday(Random random) {
        int n = random.nextInt(8);
        int week = 1 + random.nextInt(5);
        Predicate<LocalDate> falls = day -> day.getDayOfWeek().equals(SUNDAY.plus(n));
        return switch (random.nextInt(5)) {
            case 0 -> new DayPart("" + n, falls);
            case 1 -> new DayPart(n + "L", falls.and(day -> day.plusWeeks(1).getMonthValue() != day.getMonthValue()));
            case 2 -> new DayPart(n + "#" + week, falls.and(day -> (day.getDayOfMonth() + 6) / 7 == week));
            default -> new DayPart("*", day -> true);
        };
    }

    private static boolean isWeekdayNearest(LocalDate day, int target) {
        return target >= 1
                && target <= day.lengthOfMonth()
                && Math.abs(day.getDayOfMonth() - target) < 7
                && IntStream.rangeClosed(1, day.lengthOfMonth())
                        .mapToObj(day::withDayOfMonth)
                        .filter(other -> other.getDayOfWeek().compareTo(SATURDAY) < 0)
                        .min(Comparator.comparingInt(other -> Math.abs(other.getDayOfMonth() - target)))
                        .orElseThrow()
                        .equals(day);
    }
}
