package dev.windlass.scheduler.internal.tick;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.cron.Cron;
import dev.windlass.schedule.Missed;
import dev.windlass.spi.scheduler.TickSequence;
import dev.windlass.spi.scheduler.TickStep;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TickPlannerTest {
    /** An hour before Berlin's clocks go back. */
    private static final long START = Instant.parse("2030-10-27T00:00:00Z").toEpochMilli();

    private static TickSequence createRandomSequence(Random random) {
        List<String> crons = List.of("*/20 * * * * *", "* * * * *", "30 2 * * *", "*/15 * * * *", "5,6 1-4 * * *");
        return switch (random.nextInt(4)) {
            case 0 -> new TickSequence.FixedRate(START + random.nextInt(1000), 5000 + random.nextInt(600_000));
            case 1 -> new TickSequence.SingleTick(START + random.nextInt(3_600_000));
            default ->
                new TickSequence.CronTicks(
                        Cron.of(crons.get(random.nextInt(crons.size())), ZoneId.of("Europe/Berlin")));
        };
    }

    @Test
    void plansMatchAnExhaustiveEnumerationOfTicks() {
        Random random = new Random(4);
        for (int iteration = 0; iteration < 1500; iteration++) {
            TickSequence sequence = createRandomSequence(random);
            Missed rule = List.of(Missed.values()).get(random.nextInt(3));
            Duration startWithin = random.nextInt(3) == 0 ? ofSeconds(1 + random.nextInt(7200)) : null;
            long now = START + 1000L * random.nextInt(random.nextBoolean() ? 300 : 30_000);
            long downtimeEndedAt = now - 1000L * random.nextInt(random.nextBoolean() ? 2 : 120);
            List<Long> ticks = LongStream.iterate(sequence.next(START), tick -> tick <= now, sequence::next)
                    .boxed()
                    .toList();
            long inDowntime =
                    ticks.stream().filter(tick -> tick < downtimeEndedAt).count();
            long firstToRun = switch (rule) {
                case SKIP -> inDowntime;
                case ONCE -> Math.min(inDowntime, ticks.size() - 1);
                case ALL -> inDowntime - Missed.MOST_CAUGHT_UP;
            };
            List<Long> toRun = ticks.stream()
                    .skip(Math.max(0, firstToRun))
                    .filter(tick -> startWithin == null || tick + startWithin.toMillis() > now)
                    .toList();
            List<Long> toMiss = ticks.subList(0, ticks.size() - toRun.size());

            TickPlanner planner = new TickPlanner(sequence, rule, startWithin, 50 + random.nextInt(50));
            List<Long> ran = new ArrayList<>();
            List<Long> missed = new ArrayList<>();
            TickStep.Plan plan = new TickStep.Plan(null, List.of(), List.of(), START, START);
            do {
                plan = planner.planTicks(plan.cursor(), now, downtimeEndedAt);
                assertThat(plan.runTimes().size()).isLessThanOrEqualTo(planner.maxRuns());
                ran.addAll(plan.runTimes());
                missed.addAll(plan.missedTimes());
            } while (plan.dueAt() <= now);

            assertThat(ran).as("iteration %d", iteration).isEqualTo(toRun);
            assertThat(missed).isEqualTo(toMiss.subList(Math.max(0, toMiss.size() - 100), toMiss.size()));
            assertThat(plan.cursor()).isEqualTo(ticks.isEmpty() ? START : ticks.get(ticks.size() - 1));
            assertThat(plan.dueAt()).isEqualTo(sequence.next(now));
        }
    }
}
