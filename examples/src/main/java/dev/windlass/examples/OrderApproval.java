package dev.windlass.examples;

import static java.time.Duration.ofDays;

import dev.windlass.Windlass;
import dev.windlass.job.Job;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobQueue;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Attempt;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Charges an order, waits up to three days for approval, and ships it. Any other ending refunds the charge. */
public final class OrderApproval {
    @JobQueue("fulfil-order")
    record FulfilOrder(long orderId, long cents, List<String> items) implements Job {}

    @JobQueue("pick-item")
    record PickItem(long orderId, String item) implements Job {}

    @JobQueue("print-label")
    record PrintLabel(long orderId) implements Job {}

    @JobQueue("refund-charge")
    record Refund(String chargeKey) implements Job {}

    record Approval(String by, boolean approved) {}

    /** The charges of a simulated payment gateway, in cents by idempotency key. */
    final Map<String, Long> charges = new ConcurrentHashMap<>();

    public static void main(String[] args) throws Exception {
        Demo.run(OrderApproval::run);
    }

    /** Each wait suspends the job. The method then runs again from the top, and completed operations return at once. */
    void fulfilOrder(FulfilOrder order, Attempt attempt) throws Exception {
        // The refund is registered first and names the charge by its key, so no crash can leave a charge without a
        // refund.
        String chargeKey = attempt.idempotencyKey("charge");
        attempt.compensate("refund", new Refund(chargeKey));
        attempt.step("charge", () -> charges.putIfAbsent(chargeKey, order.cents()));

        Approval approval = attempt.awaitSignal("approval", Approval.class, ofDays(3))
                .orElseThrow(() -> attempt.giveUp("not approved within three days"));
        if (!approval.approved()) {
            throw attempt.giveUp("rejected by " + approval.by());
        }

        attempt.spawnAll("picks", order.items().stream().map(item -> new PickItem(order.orderId(), item)))
                .join();
        attempt.result(attempt.spawn("label", new PrintLabel(order.orderId()), String.class)
                .join());
    }

    static void run(Windlass windlass, Consumer<String> output) throws Exception {
        var shop = new OrderApproval();
        var refunded = new CountDownLatch(1);
        try (var _ = Worker.on(windlass)
                .handle(FulfilOrder.class, shop::fulfilOrder)
                .handle(PickItem.class, (job, _) -> output.accept("Picked " + job.item()))
                .handle(PrintLabel.class, (job, attempt) -> attempt.result("LABEL-" + job.orderId()))
                .handle(Refund.class, (job, _) -> {
                    shop.charges.remove(job.chargeKey());
                    refunded.countDown();
                })
                .start()) {

            String approvedId =
                    windlass.enqueue(new FulfilOrder(1, 1900, List.of("tea"))).id();
            windlass.jobs().signal(approvedId, "approval", new Approval("Ada", true));
            output.accept(
                    "Order 1 shipped with " + windlass.jobs().awaitResult(approvedId, String.class, Demo.TIMEOUT));

            String rejectedId = windlass.enqueue(new FulfilOrder(2, 250_000, List.of("piano")))
                    .id();
            windlass.jobs().signal(rejectedId, "approval", new Approval("Grace", false));
            JobInfo rejected = windlass.jobs().await(rejectedId, Demo.TIMEOUT).orElseThrow();
            output.accept("Order 2 is " + rejected.state() + ": " + rejected.error());
            output.accept("Refunded: " + refunded.await(Demo.TIMEOUT.toSeconds(), TimeUnit.SECONDS));
        }
        output.accept("The gateway keeps " + shop.charges.values());
    }
}
