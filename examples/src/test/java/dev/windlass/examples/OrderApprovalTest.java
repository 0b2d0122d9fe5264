package dev.windlass.examples;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.examples.OrderApproval.Approval;
import dev.windlass.examples.OrderApproval.FulfilOrder;
import dev.windlass.examples.OrderApproval.Refund;
import dev.windlass.testkit.Crash;
import dev.windlass.testkit.TestJob;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests the order's handler with no Redis and no waiting. */
class OrderApprovalTest {
    private final OrderApproval shop = new OrderApproval();
    private final TestJob order =
            TestJob.of(new FulfilOrder(1, 1900, List.of("tea", "cup")), FulfilOrder.class, shop::fulfilOrder);

    private void assertTheOnlyChargeIsRefunded() {
        assertThat(shop.charges).hasSize(1);
        assertThat(order.compensations(Refund.class))
                .extracting(Refund::chargeKey)
                .containsExactlyElementsOf(shop.charges.keySet());
    }

    @Test
    void shipsAnApprovedOrder() {
        order.run().signal("approval", new Approval("Ada", true));
        order.run().children("picks").succeed();
        order.run().children("label").succeed("LABEL-1");

        assertThat(order.run().result(String.class)).isEqualTo("LABEL-1");
        assertThat(order.compensations()).isEmpty();
    }

    @Test
    void refundsAnOrderThatIsNotApprovedWithinThreeDays() {
        assertThat(order.run().nextWait()).isEqualTo(ofDays(3));

        assertThat(order.run().error()).contains("not approved");
        assertTheOnlyChargeIsRefunded();
    }

    @Test
    void refundsAnOrderWhoseItemCannotBePicked() {
        order.signal("approval", new Approval("Ada", true)).run();
        order.children("picks").fail(1).succeed();

        assertThat(order.run().spawned()).doesNotContain("label");
        assertTheOnlyChargeIsRefunded();
    }

    @Test
    void refundsAChargeThatACrashLeftUnrecorded() {
        order.crash(Crash.beforeSaving("charge")).cancel();

        assertTheOnlyChargeIsRefunded();
    }
}
