package dev.windlass.scheduler;

import static dev.windlass.scheduler.Waiting.until;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.windlass.Windlass;
import dev.windlass.job.NewJob;
import dev.windlass.schedule.Schedule;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PingTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connectOnClock();
    private final HandWorker worker = new HandWorker(windlass, "work");
    private final AtomicInteger pings = new AtomicInteger();
    private volatile CompletableFuture<Integer> status = CompletableFuture.completedFuture(200);
    private SchedulerBuilder pinging;

    @BeforeEach
    void listen() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/ping", exchange -> {
            pings.incrementAndGet();
            exchange.sendResponseHeaders(status.join(), -1);
            exchange.close();
        });
        server.start();
        namespace.closeLater(() -> server.stop(0));
        windlass.schedules().set(Schedule.every("s", ofHours(1), NewJob.of("work", 1)));
        pinging = Scheduler.on(windlass)
                .ping("s", URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/ping"));
        pinging.runOnce();
    }

    private void succeed() {
        windlass.schedules().trigger("s");
        worker.succeed(worker.claim(1));
    }

    @Test
    void eachSuccessIsPingedOnceWhoeverLeads() {
        succeed();
        pinging.runOnce();
        succeed();
        pinging.runOnce();
        pinging.runOnce();

        assertThat(pings).hasValue(2);
    }

    @Test
    void sendsOnePingForAllSuccessesDuringAReceiverOutage() {
        succeedDuringOutage();
        pinging.runOnce();
        pinging.runOnce();

        assertThat(pings).hasValue(1);
    }

    @Test
    void dropsOldPingsOnceALaterRunIsDead() {
        succeedDuringOutage();
        windlass.schedules().trigger("s");
        worker.giveUp(worker.claim(1), "no data");
        pinging.runOnce();
        assertThat(pings).hasValue(0);

        succeed();
        pinging.runOnce();
        assertThat(pings).hasValue(1);
    }

    @Test
    void dropsOldPingsWhileALaterRunIsRetrying() {
        succeedDuringOutage();
        windlass.schedules().trigger("s");
        worker.fail(worker.claim(1), "no data");
        pinging.runOnce();

        assertThat(pings).hasValue(0);
    }

    @Test
    void pingsASuccessWhileAnEarlierRunIsRetrying() {
        windlass.schedules().trigger("s");
        worker.fail(worker.claim(1), "no data");
        succeed();
        pinging.runOnce();

        assertThat(pings).hasValue(1);
    }

    private void succeedDuringOutage() {
        status = CompletableFuture.completedFuture(503);
        for (int i = 0; i < 3; i++) {
            succeed();
            pinging.runOnce();
        }
        status = CompletableFuture.completedFuture(200);
        pings.set(0);
    }

    @Test
    void aPingThatIsRefusedIsSentAgain() {
        succeed();
        status = CompletableFuture.completedFuture(503);
        pinging.runOnce();
        status = CompletableFuture.completedFuture(200);
        pinging.runOnce();
        pinging.runOnce();

        assertThat(pings).hasValue(2);
    }

    @Test
    void aLeaderThatStopsDuringAPingRecordsItFirst() {
        Scheduler leader = namespace.closeLater(pinging.start());
        status = new CompletableFuture<>();
        succeed();
        until(() -> pings.get() == 1);

        Thread closing = new Thread(leader::close);
        closing.start();
        until(() -> closing.getState() == Thread.State.WAITING);
        status.complete(200);
        leader.awaitClosed();
        pinging.runOnce();

        assertThat(pings).hasValue(1);
    }
}
