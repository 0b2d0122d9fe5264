import org.elasticmq.rest.sqs.SQSRestServerBuilder;

/** Serves ElasticMQ on the given loopback port, in memory and with its default limits. */
final class ElasticMq {
    void main(String[] arguments) {
        SQSRestServerBuilder.withInterface("127.0.0.1")
                .withPort(Integer.parseInt(arguments[0]))
                .start()
                .waitUntilStarted();
    }
}
