package dev.windlass.bench.faults;

import dev.windlass.bench.faults.Stage.Lane;
import dev.windlass.bench.faults.check.Fault;
import dev.windlass.bench.faults.check.Role;
import dev.windlass.bench.faults.check.Strike;
import dev.windlass.bench.faults.handlers.Journal;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;

/** Brings about a stage's faults. The seed fixes each lane's order, pauses and choices; how lanes interleave is timing. */
final class Saboteur {
    private final Store store;
    private final Fleet fleet;
    private final Pattern only;
    private final List<Strike> strikes = new CopyOnWriteArrayList<>();

    Saboteur(Store store, Fleet fleet, Pattern only) {
        this.store = store;
        this.fleet = fleet;
        this.only = only;
    }

    List<Strike> run(Stage stage, long seed) throws IOException, InterruptedException {
        Random seeds = new Random(seed + stage.lanes().toString().hashCode());
        try (Tasks lanes = new Tasks()) {
            for (Lane lane : stage.lanes()) {
                Random random = new Random(seeds.nextLong());
                lanes.start(() -> run(lane, random));
            }
            lanes.await();
        }
        run(stage.finale(), seeds);
        return List.copyOf(strikes);
    }

    private void run(Lane lane, Random random) throws IOException, InterruptedException {
        List<Fault> faults = new ArrayList<>(lane.faults());
        Collections.shuffle(faults, random);
        for (Fault fault : faults) {
            if (only.matcher(Strike.name(lane.role(), fault)).find()) {
                Thread.sleep(random.nextInt(6000, 12_000));
                if (lane.role() == Role.REDIS) {
                    strikeRedis(fault, random);
                } else {
                    strikeProcess(lane.role(), fault, random);
                }
            }
        }
    }

    private void strikeRedis(Fault fault, Random random) throws InterruptedException {
        long from = Journal.micros();
        store.strike(fault, random);
        record(new Strike(fault, Role.REDIS, "redis", from, Journal.micros()));
        store.mend();
    }

    private void strikeProcess(Role role, Fault fault, Random random) throws IOException, InterruptedException {
        Member victim = fleet.take(role, random);
        victim.mend();
        long from = Journal.micros();
        victim.strike(fault, random);
        record(new Strike(fault, role, victim.name(), from, Journal.micros()));
        victim.mend();
        fleet.release(victim);
    }

    private void record(Strike strike) {
        strikes.add(strike);
        System.err.printf(
                "%s  %d to %d  %s: %s%n", Instant.now(), strike.from(), strike.to(), strike.victim(), strike.fault());
    }
}
