package dev.windlass.api.sqs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.windlass.api.auth.SignatureV4;
import dev.windlass.api.auth.Tokens;
import dev.windlass.error.InvalidInputException;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.queue.QueueSettings;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The fuzzer's entry points into the SQS parsers. Each throws an {@link InvalidInputException} for input that is rejected. */
public final class SqsFuzzTargets {
    private static final SqsQueue QUEUE = new SqsQueue("q", Map.of(), QueueSettings.NONE);
    private static final SqsQueue FIFO_QUEUE = new SqsQueue("q.fifo", Map.of(), QueueSettings.NONE.groupOrdered(true));
    private static final SignatureV4 SIGNATURES = new SignatureV4(Tokens.parse("admin:secret"));

    private SqsFuzzTargets() {}

    /** Reads a request by its members, and checks that each message would be received as it was sent. */
    public static Object readRequest(byte[] input) {
        try {
            Parameters request = Parameters.parse(input);
            if (request.fields().optional("Attributes").isPresent()) {
                return new SqsQueue(
                                "q.fifo",
                                QueueAttribute.readAll(request.getMap("Attributes"), true),
                                QueueSettings.NONE)
                        .listAttributes();
            }
            boolean batched = request.fields().optional("Entries").isPresent();
            (batched ? Batch.read(request).entries().values() : List.of(request))
                    .forEach(SqsFuzzTargets::checkRoundTrip);
            return request;
        } catch (SqsException e) {
            throw new InvalidInputException("", e.getMessage());
        }
    }

    private static void checkRoundTrip(Parameters parameters) {
        OutgoingMessage message = OutgoingMessage.read(parameters);
        NewJob job = message.deduplicationId() == null ? message.toJob(QUEUE, null) : message.toJob(FIFO_QUEUE, "1");
        Map<String, String> stored = job.options().origin().attributes();
        JsonText payload = (JsonText) job.payload();

        assertThatCode(() -> JsonText.parse(payload.bytes())).doesNotThrowAnyException();
        assertThat(new MessageBody(payload, stored).decode())
                .isEqualTo(parameters.require("MessageBody").text());
        assertThat(MessageAttributes.select(stored, List.of("All")).computeMd5())
                .isEqualTo(message.attributes().computeMd5());
    }

    /** Reads {@code X-Amz-Date} from the first line and {@code Authorization} from the second. */
    public static SignatureV4.Result verifySignature(byte[] input) {
        String[] lines = (new String(input, ISO_8859_1) + "\n").split("\n", -1);
        HttpHeaders headers = DefaultHttpHeadersFactory.headersFactory()
                .withValidation(false)
                .newHeaders()
                .add("x-amz-date", lines[0])
                .add("authorization", lines[1]);
        return SIGNATURES.verify("/", headers, input, Instant.parse("2026-01-02T03:04:05Z"));
    }

    /** The input is also the signed body, so no input can contain its own valid signature. */
    public static void checkNotVerified(SignatureV4.Result result) {
        assertThat(result).isNotInstanceOf(SignatureV4.Verified.class);
    }
}
