package dev.windlass.examples;

import static dev.windlass.flow.Flow.after;
import static java.util.Objects.requireNonNull;

import dev.windlass.Windlass;
import dev.windlass.flow.Flow;
import dev.windlass.flow.FlowInfo;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.workflow.ChildCounts;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A declared flow: exchange rates, then 20,000 invoices, then a summary. Two invoices fail, and a replay runs only those. */
public final class MonthEnd {
    private static final int CUSTOMER_COUNT = 20_000;
    private static final int PAGE_SIZE = 5000;

    @JobQueue("fetch-rates")
    record FetchRates() implements Job {}

    @JobQueue("invoice")
    record Invoice(int customerId) implements Job {}

    /** The results of the nodes before the summary, by node name. */
    record Inputs(double rates, ChildCounts invoices) {}

    @JobQueue("send-summary")
    record SendSummary(@Nullable Inputs inputs) implements Job {}

    static final Flow FLOW = Flow.of("month-end")
            .add("rates", new FetchRates())
            .addOpenBatch("invoices", "invoice", after("rates"))
            .add("summary", new SendSummary(null), after("rates", "invoices").resultsField("inputs"));

    private final Set<Integer> customersWithoutAddress = ConcurrentHashMap.newKeySet();
    private final AtomicInteger sentInvoiceCount = new AtomicInteger();

    private MonthEnd() {}

    public static void main(String[] args) throws Exception {
        Demo.run(MonthEnd::run);
    }

    private void sendInvoice(Invoice invoice, Attempt attempt) {
        if (customersWithoutAddress.contains(invoice.customerId())) {
            throw attempt.giveUp("the customer has no address");
        }
        sentInvoiceCount.incrementAndGet();
    }

    static void run(Windlass windlass, Consumer<String> output) {
        var billing = new MonthEnd();
        billing.customersWithoutAddress.addAll(List.of(7, 12_345));
        try (var _ = Worker.on(windlass)
                .handle(FetchRates.class, (_, attempt) -> attempt.result(1.08))
                .handle(Invoice.class, billing::sendInvoice)
                .handle(SendSummary.class, (job, _) -> {
                    Inputs inputs = requireNonNull(job.inputs());
                    output.accept("Summary: " + inputs.invoices().succeeded() + " invoices at rate " + inputs.rates());
                })
                .start()) {

            // With these keys, a producer that crashes can start again from the first line without billing anyone
            // twice.
            String id = windlass.enqueue(FLOW, o -> o.idempotencyKey("month-end-2030-01"))
                    .id();
            for (int firstId = 0; firstId < CUSTOMER_COUNT; firstId += PAGE_SIZE) {
                List<Invoice> page = IntStream.range(firstId, firstId + PAGE_SIZE)
                        .mapToObj(Invoice::new)
                        .toList();
                windlass.flows().addJobs(id, "invoices", page, "from-" + firstId);
            }
            windlass.flows().closeBatch(id, "invoices");
            output.accept(awaitAndDescribe(windlass, id));

            billing.customersWithoutAddress.clear();
            windlass.dlq().replay(id);
            output.accept(awaitAndDescribe(windlass, id));
        }
        output.accept("Sent " + billing.sentInvoiceCount + " invoices in all");
    }

    private static String awaitAndDescribe(Windlass windlass, String id) {
        windlass.jobs().await(id, Demo.TIMEOUT);
        FlowInfo flow = windlass.flows().get(id);
        return "Flow: %s; dead invoices: %d; summary: %s"
                .formatted(
                        flow.state(),
                        requireNonNull(flow.nodes().get("invoices")).counts().dead(),
                        requireNonNull(flow.nodes().get("summary")).state());
    }
}
