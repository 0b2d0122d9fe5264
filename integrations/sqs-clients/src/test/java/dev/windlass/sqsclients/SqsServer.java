package dev.windlass.sqsclients;

import dev.windlass.Windlass;
import dev.windlass.api.ApiOptions;
import dev.windlass.api.ApiServer;
import dev.windlass.health.Health;
import dev.windlass.internal.util.Ids;
import dev.windlass.localredis.TestRedis;
import dev.windlass.queue.QueueInfo;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The API server that all tests share, and clients that can reach only that server. */
final class SqsServer {
    static final String ADMIN_SECRET = "admin-secret";

    /** Has the roles enqueue and work, on the queues whose names start with {@code app-}. */
    static final String APP_SECRET = "app-secret";

    static final Windlass WINDLASS = Windlass.connect(
            TestRedis.url(), options -> options.namespace("sqs-" + Ids.next()).timeout(Duration.ofSeconds(30)));
    static final URI ENDPOINT = start();
    static final SqsClient ADMIN = createClient(ADMIN_SECRET);

    private SqsServer() {}

    private static URI start() {
        System.setProperty("aws.disableEc2Metadata", "true");
        String tokens = "admin:%s,enqueue@app-*:%2$s,work@app-*:%2$s".formatted(ADMIN_SECRET, APP_SECRET);
        var metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        ApiServer server = ApiServer.start(
                WINDLASS, new ApiOptions("127.0.0.1", 0, "/jobs", tokens, List.of(), () -> Health.GOOD, metrics));
        return URI.create("http://127.0.0.1:" + server.port() + "/jobs");
    }

    static SqsClient createClient(String secret) {
        return configure(SqsClient.builder(), secret).build();
    }

    static <B extends AwsClientBuilder<B, ?>> B configure(B builder, String secret) {
        return builder.endpointOverride(ENDPOINT)
                .region(Region.EU_WEST_1)
                .defaultsMode(DefaultsMode.STANDARD)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("windlass", secret)));
    }

    /** Returns the URL of a new queue that {@link #APP_SECRET} may use. */
    static String createQueue(Map<String, String> attributes) {
        String name = "app-" + Ids.next() + (attributes.containsKey("FifoQueue") ? ".fifo" : "");
        return ADMIN.createQueue(request -> request.queueName(name).attributesWithStrings(attributes))
                .queueUrl();
    }

    static String getQueueName(String queueUrl) {
        return queueUrl.substring(queueUrl.lastIndexOf('/') + 1);
    }

    static QueueInfo getQueueInfo(String queueUrl) {
        return WINDLASS.queues().get(getQueueName(queueUrl));
    }
}
