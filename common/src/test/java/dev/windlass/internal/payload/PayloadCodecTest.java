package dev.windlass.internal.payload;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.windlass.error.InvalidInputException;
import dev.windlass.job.Job;
import dev.windlass.job.JobName;
import dev.windlass.job.JobQueue;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PayloadCodecTest {
    private static final AtomicBoolean LOADED = new AtomicBoolean();

    record Line(String sku) {}

    record Order(
            long id,
            List<Line> lines,
            Optional<String> coupon,
            @Nullable String note) {}

    record Exact(long whole, BigDecimal amount, OffsetDateTime at, Duration every) {}

    record Open(@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) Object value) {}

    record Typed(Class<?> value) {}

    record Keyed(Map<Class<?>, String> value) {}

    static final class Trap {
        static {
            LOADED.set(true);
        }
    }

    @JobQueue("account")
    sealed interface Account extends Job {}

    @JobName("opened")
    record Opened(String owner) implements Account {}

    @JobName("closed")
    record Closed() implements Account {}

    private final PayloadCodec codec = new PayloadCodec(List.of());

    private <T> T decode(String json, Class<T> type) {
        return codec.decodePayload(JsonText.parse(json.replace('\'', '"')), type, null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'lines': []}                       | payload.id: is missing or null
            {'id': null, 'lines': []}           | payload.id: is missing or null
            {'id': 1}                           | payload.lines: is missing or null
            {'id': 1, 'lines': [{}]}            | payload.lines[0].sku: is missing or null
            {'id': '1', 'lines': []}            | payload.id: does not fit
            {'id': 1.5, 'lines': []}            | payload.id: does not fit
            {'id': 99999999999999999999}        | payload.id: does not fit
            {'id': 1, 'lines': [{'sku': 7}]}    | payload.lines[0].sku: does not fit
            []                                  | payload: does not fit
            null                                | payload.id: is missing or null
            """)
    void aPayloadThatDoesNotFitNamesTheField(String json, String message) {
        assertThatThrownBy(() -> decode(json, Order.class))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void optionalAndNullableComponentsMayBeAbsentAndExtraFieldsAreIgnored() {
        Order bare = new Order(1, List.of(), Optional.empty(), null);

        assertThat(decode("{'id': 1, 'lines': [], 'added': {'later': 1}}", Order.class))
                .isEqualTo(bare);
        assertThat(decode("{'id': 1, 'lines': [], 'coupon': null, 'note': null}", Order.class))
                .isEqualTo(bare);
    }

    @Test
    void numbersAndTimesComeBackExactly() {
        Exact exact = new Exact(
                Long.MAX_VALUE,
                new BigDecimal("123456789012345.678901234567890"),
                OffsetDateTime.parse("2030-01-01T00:00:00.000000001+03:00"),
                ofMillis(1500));

        assertThat(codec.decodePayload(codec.encode("payload", exact), Exact.class, null))
                .isEqualTo(exact);
    }

    @Test
    void aNumberBeyondAnyDecimalIsAPayloadThatDoesNotFit() {
        for (Class<?> type : List.of(BigDecimal.class, Object.class, Instant.class, Account.class)) {
            assertThatThrownBy(() -> decode("1e99999999999", type)).isInstanceOf(InvalidInputException.class);
        }
    }

    @Test
    void aSealedQueueFindsItsRecordByNameOrByEventType() {
        for (Account job : List.of(new Opened("ada"), new Closed())) {
            assertThat(NewJob.of(job).queue()).isEqualTo("account");
            assertThat(codec.decodePayload(codec.encode("payload", job), Account.class, null))
                    .isEqualTo(job);
        }
        assertThat(codec.decodePayload(JsonText.NULL, Account.class, "closed")).isEqualTo(new Closed());
        assertThatThrownBy(() -> decode("{'@type': 'merged'}", Account.class))
                .isInstanceOf(PayloadCodec.UnknownNameException.class);
        assertThatThrownBy(() -> decode("{}", Account.class)).hasMessageStartingWith("payload.@type: is required");
    }

    @Test
    void aPayloadThatNamesAClassLoadsNone() {
        String trap = "'" + PayloadCodecTest.class.getName() + "$Trap'";
        Map<Class<?>, String> payloads = Map.of(
                Open.class, "{'value': {'@class': " + trap + "}}",
                Typed.class, "{'value': " + trap + "}",
                Keyed.class, "{'value': {" + trap + ": ''}}",
                Account.class, "{'@type': " + trap + "}");

        payloads.forEach((type, json) -> assertThatThrownBy(() -> decode(json, type), "as %s", type)
                .isInstanceOfAny(InvalidInputException.class, PayloadCodec.UnknownNameException.class));
        assertThat(LOADED).isFalse();
    }
}
