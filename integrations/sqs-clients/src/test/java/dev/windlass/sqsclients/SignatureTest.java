package dev.windlass.sqsclients;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;

/** Signs a request with the AWS SDK's signer, and changes it before it is sent. */
class SignatureTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final URI URL = URI.create(SqsServer.ENDPOINT + "/");
    private static final String BODY = "{\"QueueNamePrefix\": \"none\"}";

    private static Map<String, List<String>> sign(Duration clockOffset, Map<String, List<String>> headers) {
        SdkHttpRequest request = SdkHttpRequest.builder()
                .method(SdkHttpMethod.POST)
                .uri(URL)
                .headers(headers)
                .build();
        return new HashMap<>(AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(AwsCredentialsIdentity.create("any", SqsServer.ADMIN_SECRET))
                        .request(request)
                        .payload(ContentStreamProvider.fromUtf8String(BODY))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "sqs")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, "local")
                        .putProperty(AwsV4HttpSigner.SIGNING_CLOCK, Clock.offset(Clock.systemUTC(), clockOffset)))
                .request()
                .headers());
    }

    private static Map<String, List<String>> signListQueues(Duration clockOffset) {
        return sign(
                clockOffset, Map.of("X-Amz-Target", List.of("AmazonSQS.ListQueues"), "X-Note", List.of("a   b", "c")));
    }

    private static String send(Map<String, List<String>> headers, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URL).POST(HttpRequest.BodyPublishers.ofString(body));
        headers.remove("Host");
        headers.forEach((name, values) -> values.forEach(value -> request.header(name, value)));
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join()
                .body();
    }

    @Test
    void acceptsAnUnchangedRequest() {
        assertThat(send(signListQueues(Duration.ofMinutes(10)), BODY)).isEqualTo("{}");
    }

    @Test
    void rejectsAChangedBody() {
        assertThat(send(signListQueues(Duration.ZERO), "{}")).contains("#SignatureDoesNotMatch");
    }

    @Test
    void rejectsAChangedOperation() {
        Map<String, List<String>> headers = signListQueues(Duration.ZERO);
        headers.put("X-Amz-Target", List.of("AmazonSQS.GetQueueUrl"));

        assertThat(send(headers, BODY)).contains("#SignatureDoesNotMatch");
    }

    @Test
    void rejectsAnOperationThatIsNotSigned() {
        Map<String, List<String>> headers = sign(Duration.ZERO, Map.of());
        headers.put("X-Amz-Target", List.of("AmazonSQS.ListQueues"));

        assertThat(send(headers, BODY)).contains("#IncompleteSignature");
    }

    @ParameterizedTest
    @ValueSource(ints = {-20, 20})
    void rejectsASignatureWhoseTimeIsNotCurrent(int offsetMinutes) {
        assertThat(send(signListQueues(Duration.ofMinutes(offsetMinutes)), BODY))
                .contains("#RequestExpired");
    }

    @Test
    void rejectsARequestWithoutASignature() {
        assertThat(send(new HashMap<>(Map.of("X-Amz-Target", List.of("AmazonSQS.ListQueues"))), BODY))
                .contains("#IncompleteSignature");
    }

    @Test
    void respondsToTheXmlProtocolWithAnXmlError() {
        assertThat(send(sign(Duration.ZERO, Map.of()), "Action=ListQueues"))
                .startsWith("<ErrorResponse>")
                .contains("only the JSON protocol");
    }
}
