package dev.windlass.api.dashboard;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.api.TestApi;
import dev.windlass.api.server.ServerLimits;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.LocalCluster;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.localredis.LocalSentinel;
import dev.windlass.queue.QueueInfo;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Open pages during a Redis outage, a server outage and a failover. */
class OutageBrowserTest {
    private static TestApi startApi(String redisUrl) {
        return new TestApi(redisUrl, ofSeconds(30), ServerLimits.standard(), "");
    }

    @Test
    void pagesReportAnOutageAndRecover() {
        try (LocalRedis redis = LocalRedis.builder().start();
                FaultyProxy proxy = new FaultyProxy(redis)) {
            Browser browser;
            try (TestApi api = startApi(proxy.url())) {
                browser = Browser.connect(api);
                assertOverviewShowsBanner(browser, proxy);
                assertFormKeepsInput(browser, proxy, api);
                assertFailurePageRecovers(browser, proxy);
            }
            browser.refreshUntilText("The Windlass server is not responding.");
            assertThat(browser.drainErrors()).isEmpty();
        }
    }

    private static void setOutage(FaultyProxy proxy, boolean outage) {
        proxy.refuse(outage);
        proxy.resetConnections();
    }

    private static void assertOverviewShowsBanner(Browser browser, FaultyProxy proxy) {
        browser.open("/");
        browser.waitForCount(1, "#summary");
        setOutage(proxy, true);
        browser.refreshUntilText("Redis is not responding");
        assertThat(browser.find("#outage").getText()).containsPattern("Last updated .*\\d\\d:\\d\\d:\\d\\d");
        assertThat(browser.find("#summary").isDisplayed()).isFalse();

        setOutage(proxy, false);
        browser.refreshUntil(
                () -> assertThat(browser.find("#outage").isDisplayed()).isFalse());
        assertThat(browser.find("#summary").isDisplayed()).isTrue();
    }

    private static void assertFormKeepsInput(Browser browser, FaultyProxy proxy, TestApi api) {
        browser.open("/enqueue?queue=mail");
        browser.fill("payload", "\"typed\"");
        setOutage(proxy, true);
        browser.click("Enqueue");
        assertThat(browser.find(".form-error").getText()).contains("Redis is not responding");
        assertThat(browser.getValue("payload")).isEqualTo("\"typed\"");

        setOutage(proxy, false);
        Browser.waitUntil(() -> api.get("/").is(200));
        browser.click("Enqueue");
        browser.waitForText("Enqueued mail");
        assertThat(api.windlass.queues().get("mail").counts().waiting()).isOne();
    }

    private static void assertFailurePageRecovers(Browser browser, FaultyProxy proxy) {
        setOutage(proxy, true);
        browser.open("/queues");
        assertThat(browser.getText())
                .contains("Not available", "Redis is not responding")
                .doesNotContain("Connection");

        setOutage(proxy, false);
        browser.refreshUntilText("Oldest wait");
    }

    @Test
    void aBulkChangeAndItsPageSurviveASentinelFailover() {
        try (LocalSentinel sentinel = LocalSentinel.start()) {
            assertReplaySurvives(sentinel.url(), sentinel::failover);
        }
    }

    @Test
    void aBulkChangeAndItsPageSurviveAClusterFailover() {
        try (LocalCluster cluster = LocalCluster.startWithReplicas()) {
            assertReplaySurvives(cluster.url(), () -> promoteReplicas(cluster));
        }
    }

    /** Moves every slot, so that both the queue and the stored bulk change get a new primary. */
    private static void promoteReplicas(LocalCluster cluster) {
        for (LocalRedis replica :
                cluster.nodes().stream().filter(node -> !isPrimary(node)).toList()) {
            Browser.waitUntil(
                    () -> assertThat(replica.command("INFO", "replication")).contains("master_link_status:up"));
            replica.command("CLUSTER", "FAILOVER");
            Browser.waitUntil(() -> assertThat(isPrimary(replica)).isTrue());
        }
    }

    private static boolean isPrimary(LocalRedis node) {
        return node.command("INFO", "replication").contains("role:master");
    }

    private static void assertReplaySurvives(String redisUrl, Runnable failover) {
        try (TestApi api = startApi(redisUrl)) {
            Visitor.createDeadJobs(api.windlass, "mail", 300, "timeout");
            Browser browser = Browser.connect(api);
            browser.open("/dlq");
            browser.click("Replay all");
            browser.fill("rate", "100/sec" + Keys.ENTER);
            browser.waitForText(" of 300");
            assertThat(api.windlass.queues().get("mail").counts().dead()).isPositive();

            failover.run();
            browser.refreshUntilText("Replayed 300 jobs");
            assertThat(api.windlass.queues().get("mail").counts()).isEqualTo(new QueueInfo.Counts(0, 300, 0, 0, 0));
            assertThat(api.windlass.audit().latest(10))
                    .filteredOn(entry -> entry.action().equals("jobs.replay"))
                    .hasSize(1);
        }
    }
}
