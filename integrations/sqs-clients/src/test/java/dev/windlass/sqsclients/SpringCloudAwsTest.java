package dev.windlass.sqsclients;

import static dev.windlass.sqsclients.SqsServer.APP_SECRET;
import static dev.windlass.sqsclients.SqsServer.createQueue;
import static dev.windlass.sqsclients.SqsServer.getQueueInfo;
import static dev.windlass.sqsclients.SqsServer.getQueueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.awspring.cloud.sqs.annotation.SqsListener;
import io.awspring.cloud.sqs.config.SqsBootstrapConfiguration;
import io.awspring.cloud.sqs.config.SqsMessageListenerContainerFactory;
import io.awspring.cloud.sqs.listener.SqsHeaders;
import io.awspring.cloud.sqs.listener.errorhandler.ImmediateRetryAsyncErrorHandler;
import io.awspring.cloud.sqs.operations.SqsTemplate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.MapPropertySource;
import org.springframework.messaging.handler.annotation.Header;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;

class SpringCloudAwsTest {
    record Order(int id) {}

    @Import(SqsBootstrapConfiguration.class)
    static final class OrderListener {
        final List<String> deliveries = new CopyOnWriteArrayList<>();

        @SqsListener(queueNames = "${queue}", pollTimeoutSeconds = "1")
        void handleOrder(
                Order order,
                @Header("tenant") String tenant,
                @Header(SqsHeaders.MessageSystemAttributes.SQS_APPROXIMATE_RECEIVE_COUNT) int receiveCount) {
            deliveries.add(tenant + " " + order.id() + " #" + receiveCount);
            if (receiveCount == 1) {
                throw new IllegalStateException("the first attempt fails");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aListenerThatThrowsGetsTheMessageAgain(boolean fifo) {
        String queueUrl = createQueue(fifo ? Map.of("FifoQueue", "true") : Map.of());
        try (SqsAsyncClient client = SqsServer.configure(SqsAsyncClient.builder(), APP_SECRET)
                        .build();
                var context = new AnnotationConfigApplicationContext()) {
            context.getEnvironment()
                    .getPropertySources()
                    .addFirst(new MapPropertySource("test", Map.of("queue", getQueueName(queueUrl))));
            context.register(OrderListener.class);
            context.registerBean(
                    "defaultSqsListenerContainerFactory",
                    SqsMessageListenerContainerFactory.class,
                    () -> SqsMessageListenerContainerFactory.builder()
                            .sqsAsyncClient(client)
                            .errorHandler(new ImmediateRetryAsyncErrorHandler<>())
                            .configure(options -> options.acknowledgementInterval(Duration.ZERO)
                                    .acknowledgementThreshold(0))
                            .build());
            context.refresh();

            SqsTemplate.newTemplate(client)
                    .send(options -> options.queue(getQueueName(queueUrl))
                            .payload(new Order(7))
                            .header("tenant", "acme"));

            await().atMost(Duration.ofSeconds(60))
                    .until(() -> getQueueInfo(queueUrl).totals().succeeded() == 1);
            assertThat(context.getBean(OrderListener.class).deliveries).containsExactly("acme 7 #1", "acme 7 #2");
        }
    }
}
