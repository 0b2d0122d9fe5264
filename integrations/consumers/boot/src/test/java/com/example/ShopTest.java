package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobState;
import dev.windlass.spring.WindlassTest;
import dev.windlass.testkit.TestWindlass;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

@WindlassTest
class ShopTest {
    @Autowired
    TestWindlass test;

    @Test
    void eachTickSendsAReceipt() {
        test.advance(Duration.ofSeconds(3));
        assertThat(test.jobs("receipt")).hasSize(3).allMatch(job -> job.state() == JobState.SUCCEEDED);
    }
}
