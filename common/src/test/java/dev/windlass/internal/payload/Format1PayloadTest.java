package dev.windlass.internal.payload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.error.KeyReusedException;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.testing.Namespace;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class Format1PayloadTest {
    private static final PayloadCodec CODEC = new PayloadCodec(List.of());

    @RegisterExtension
    final Namespace namespace = new Namespace();

    record Fixture(String name, String digest, String digestWithOptions, JsonText json) {
        Object value() {
            return Format1Samples.createSamples().get(name);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Fixture> readFixtures() throws IOException {
        try (var input = Format1PayloadTest.class.getResourceAsStream("format1-payloads.tsv")) {
            return new String(input.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> line.split("\t"))
                    .map(columns -> new Fixture(columns[0], columns[1], columns[2], JsonText.parse(columns[3])));
        }
    }

    @ParameterizedTest
    @MethodSource("readFixtures")
    void decodesAStoredPayload(Fixture fixture) {
        assertThat((Object) CODEC.decodePayload(fixture.json(), fixture.value().getClass(), null))
                .usingRecursiveComparison()
                .ignoringCollectionOrderInFields("tags")
                .isEqualTo(fixture.value());
    }

    @ParameterizedTest
    @MethodSource("readFixtures")
    void computesTheStoredDigestsFromTheStoredJson(Fixture fixture) {
        byte[] json = fixture.json().bytes();

        assertThat(IdempotencyDigest.digest(json, JobOptions.NONE)).isEqualTo(fixture.digest());
        assertThat(IdempotencyDigest.digest(json, Format1Samples.ALL_OPTIONS)).isEqualTo(fixture.digestWithOptions());
    }

    /** Enqueueing the stored JSON stores the pinned digest, as the test above shows. */
    @Test
    void recognizesAResendOfAStoredJobAsADuplicate() throws IOException {
        Windlass windlass = namespace.connect();
        for (Fixture fixture : readFixtures().toList()) {
            JobOptions options = JobOptions.NONE.idempotencyKey(fixture.name());
            String storedId = windlass.enqueue(new NewJob("resend", fixture.json(), options))
                    .id();

            assertThat(windlass.enqueue(new NewJob("resend", fixture.value(), options))
                            .id())
                    .isEqualTo(storedId);
            assertThatThrownBy(() ->
                            windlass.enqueue(new NewJob("resend", new Format1Samples.Tagged(Set.of("x")), options)))
                    .isInstanceOf(KeyReusedException.class);
        }
    }

    @ParameterizedTest
    @MethodSource("readFixtures")
    void reproducesTheStoredJson(Fixture fixture) {
        assertThat(CODEC.encodeFormat1(fixture.value())).contains(fixture.json());
    }

    @ParameterizedTest
    @MethodSource("readFixtures")
    void changesADigestOnlyForASetOrARecordWithAGetter(Fixture fixture) {
        String digest = IdempotencyDigest.digest(
                CODEC.encode("payload", fixture.value()).bytes(), JobOptions.NONE);

        if (List.of("set", "getter").contains(fixture.name())) {
            assertThat(CODEC.mayDifferInFormat1(fixture.value())).isTrue();
        } else {
            assertThat(digest).isEqualTo(fixture.digest());
        }
    }
}
