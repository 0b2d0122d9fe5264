package dev.windlass.bench.faults;

import dev.windlass.bench.faults.check.Fault;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.LocalRedis;
import java.util.Optional;
import java.util.Random;

/** One server. */
final class LoneStore implements Store {
    private final LocalRedis redis;

    LoneStore(LocalRedis.Builder settings) {
        redis = settings.start();
    }

    @Override
    public String url() {
        return redis.url();
    }

    @Override
    public Optional<FaultyProxy> newProxy() {
        return Optional.of(new FaultyProxy(redis));
    }

    @Override
    public void strike(Fault fault, Random random) throws InterruptedException {
        switch (fault) {
            case RESTART -> killFor(random.nextInt(2000));
            case AWAY -> killFor(120_000);
            case FULL -> {
                redis.command("CONFIG", "SET", "maxmemory", "1mb");
                Thread.sleep(random.nextInt(3000, 7000));
                redis.command("CONFIG", "SET", "maxmemory", "0");
            }
            default -> throw new IllegalArgumentException("one server cannot have a " + fault);
        }
    }

    private void killFor(long millis) throws InterruptedException {
        redis.kill();
        Thread.sleep(millis);
        redis.restart();
    }

    @Override
    public void close() {
        redis.close();
    }
}
