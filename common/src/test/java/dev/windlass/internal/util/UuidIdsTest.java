package dev.windlass.internal.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UuidIdsTest {
    @Test
    void everyIdRoundTripsThroughAValidUuid() {
        Stream<String> ids = Stream.concat(
                Stream.of("0".repeat(16), "z".repeat(16)),
                IntStream.range(0, 500).mapToObj(i -> Ids.digest("" + i)));

        assertThat(ids).allSatisfy(id -> {
            UUID uuid = UUID.fromString(UuidIds.toUuid(id));
            assertThat(uuid.version()).isEqualTo(8);
            assertThat(uuid.variant()).isEqualTo(2);
            assertThat(UuidIds.fromUuid(uuid.toString())).isEqualTo(id);
        });
    }

    @Test
    void rejectsAUuidOutsideTheRangeOfIds() {
        assertThat(UuidIds.fromUuid("ffffffff-ffff-8000-8000-ffffffffffff")).isNull();
    }
}
