package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.windlass.job.JobState;
import dev.windlass.testkit.TestWindlass;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ShopTest {
    @RegisterExtension
    static final TestWindlass TEST = new TestWindlass();

    @Test
    void aDelayedReceiptIsSentTheNextDay() {
        TEST.startWorker(worker -> worker.handle(Shop.Receipt.class, Shop::send));
        TEST.client().enqueue(new Shop.Receipt(1), options -> options.delay(Duration.ofDays(1)));
        TEST.advance(Duration.ofDays(1));
        assertEquals(JobState.SUCCEEDED, TEST.jobs("plain-receipt").get(0).state());
    }
}
