package dev.windlass.internal.payload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.windlass.error.InvalidInputException;
import dev.windlass.job.JobName;
import dev.windlass.json.JsonText;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Collections;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

class PayloadEqualityTest {
    record Charge(long amount, List<String> to) {
        public long getAmount() {
            return amount / 100;
        }

        public List<String> getRecipients() {
            return to;
        }
    }

    record Labelled(String name) {
        @JsonProperty
        public String getLabel() {
            return "#" + name;
        }
    }

    record Convert(Path input, Timestamp since, JsonText settings) {}

    sealed interface Method {}

    @JobName("card")
    record Card(String token) implements Method {}

    record Transfer(String account) implements Method {}

    enum Cash implements Method {
        EUR
    }

    record Collect(Method method, Set<Method> fallbacks) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes(@JsonSubTypes.Type(value = Circle.class, name = "circle"))
    sealed interface Shape {}

    record Circle(int radius) implements Shape {}

    record Draw(Shape shape) {}

    static final class Immutable {
        private final String name;
        private final int count;

        public Immutable(String name, int count) {
            this.name = name;
            this.count = count;
        }

        public String getName() {
            return name;
        }

        public int getCount() {
            return count;
        }
    }

    static class Animal {
        public String name = "rex";
    }

    static final class Dog extends Animal {
        public String breed = "collie";
    }

    record Adopt(Animal animal) {}

    static final class Hidden {
        public String name = "";

        @SuppressWarnings("UnusedVariable")
        private int cents;

        Hidden withCents(int amount) {
            cents = amount;
            return this;
        }
    }

    static final class NoCreator {
        public final int total;

        private NoCreator(int first, int second) {
            total = first + second;
        }
    }

    record Cents(int value) {
        Cents {
            value *= 100;
        }
    }

    record Masked(String card) {
        @Override
        public String card() {
            return "****";
        }
    }

    record Remind(Calendar at) {}

    record Invite(String email, Optional<String> message) {}

    record Metadata(Map<String, Object> values) {}

    record Deferred(List<Runnable> actions) {}

    record Groups(Set<Integer> ids, Map<String, Set<String>> members, SequencedSet<String> ranking) {}

    record Price(BigDecimal amount) {}

    record Routing(Map<Cash, Integer> limits, List<Cash> currencies, Method method) {}

    private static final PayloadCodec CODEC = new PayloadCodec(List.of());

    static Stream<Object> listSupportedPayloads() {
        return Stream.of(
                new Charge(1999, List.of("a@example.com")),
                new Convert(
                        Path.of("uploads/a.csv"),
                        Timestamp.from(Instant.parse("2030-01-01T10:00:00.123456Z")),
                        JsonText.parse("{\"rate\":1.10}")),
                new Collect(new Card("t"), Set.of(new Transfer("A-1"), Cash.EUR)),
                new Draw(new Circle(2)),
                new Immutable("ada", 2),
                new Adopt(new Animal()),
                new Metadata(Map.of("count", 1, "tags", List.of("a"), "rate", new BigDecimal("1.10"))));
    }

    @SuppressWarnings("NullOptional")
    static Stream<Arguments> listLossyPayloads() {
        Calendar tokyo = GregorianCalendar.from(Instant.EPOCH.atZone(ZoneId.of("Asia/Tokyo")));
        return Stream.of(
                arguments(new Remind(tokyo), "payload.at: would arrive as a different java.util.GregorianCalendar"),
                arguments(new Cents(1), "payload.value: would arrive as a different"),
                arguments(new Masked("4242"), "payload.card: would arrive as a different"),
                arguments(new Adopt(new Dog()), "payload.animal: is " + Dog.class.getName()),
                arguments(new Hidden().withCents(5), "payload.cents: would arrive as a different"),
                arguments(new NoCreator(1, 2), "payload: " + NoCreator.class.getName() + " has no usable constructor"),
                arguments(new Invite(null, Optional.empty()), "payload.email: cannot be written as JSON: is null"),
                arguments(new Invite("a", null), "payload.message: cannot be written as JSON: is null"),
                arguments(new Metadata(Map.of("id", 5L)), "payload.values.id: is java.lang.Long"));
    }

    @ParameterizedTest
    @MethodSource("listSupportedPayloads")
    void decodesAnEqualPayload(Object payload) {
        assertThat((Object) CODEC.decodePayload(CODEC.encode("payload", payload), payload.getClass(), null))
                .usingRecursiveComparison()
                .isEqualTo(payload);
    }

    @ParameterizedTest
    @MethodSource("listLossyPayloads")
    void rejectsAPayloadThatWouldChange(Object payload, String expectedMessage) {
        assertThatThrownBy(() -> CODEC.encode("payload", payload))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith(expectedMessage);
    }

    @Test
    void writesAGetterOfARecordOnlyIfItIsAnnotated() {
        assertThat(CODEC.encode("payload", new Charge(1999, List.of()))).hasToString("{\"amount\":1999,\"to\":[]}");
        assertThat(CODEC.encode("payload", new Labelled("a"))).hasToString("{\"name\":\"a\",\"label\":\"#a\"}");
    }

    @Test
    void namesASealedSubtypeByJobNameOrSimpleName() {
        assertThat(CODEC.encode("payload", new Collect(new Card("t"), Set.of(new Transfer("A")))))
                .hasToString("{\"method\":{\"@type\":\"card\",\"token\":\"t\"},"
                        + "\"fallbacks\":[{\"@type\":\"Transfer\",\"account\":\"A\"}]}");
    }

    @Test
    void rejectsAHandlerTypeThatCannotBeDecoded() {
        assertThatThrownBy(() -> CODEC.checkType("payload", Deferred.class))
                .hasMessageStartingWith("payload.actions[]: java.lang.Runnable is abstract");
        assertThatThrownBy(() -> CODEC.checkType("payload", Method.class)).hasMessageContaining("needs @JobName");
    }

    @Test
    void encodesEqualSetsAndMapsIdentically() {
        for (int capacity : List.of(4, 16, 64)) {
            Set<Integer> ids = new HashSet<>(capacity);
            ids.addAll(List.of(40, 3, 17));
            Map<String, Set<String>> members = new HashMap<>(capacity);
            members.putAll(Map.of("q", new LinkedHashSet<>(List.of("y", "x")), "b", Set.of("n", "m")));

            assertThat(CODEC.encode("payload", new Groups(ids, members, new LinkedHashSet<>(List.of("z", "a")))))
                    .hasToString("{\"ids\":[3,17,40],\"members\":{\"b\":[\"m\",\"n\"],\"q\":[\"x\",\"y\"]},"
                            + "\"ranking\":[\"z\",\"a\"]}");
        }
    }

    @Test
    void keepsTheEncounterOrderOfAMap() {
        Map<String, Integer> columns = new LinkedHashMap<>();
        columns.put("z", 1);
        columns.put("a", 2);

        assertThat(CODEC.encode("payload", Collections.unmodifiableMap(columns)))
                .hasToString("{\"z\":1,\"a\":2}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'limits': {'USD': 1}}",
                "{'currencies': ['USD']}",
                "{'method': {'@type': 'voucher'}}",
            })
    void reportsAnUnknownConstantOrSubtypeAsVersionSkew(String json) {
        assertThatThrownBy(() -> CODEC.decodePayload(JsonText.parse(json.replace('\'', '"')), Routing.class, null))
                .isInstanceOf(PayloadCodec.UnknownNameException.class);
    }

    @Test
    void decodesAStepAsItsSealedType() {
        for (Method method : List.of(new Transfer("A-1"), Cash.EUR)) {
            assertThat(CODEC.decode("step", CODEC.encode("step", method, Method.class), Method.class))
                    .isEqualTo(method);
        }
        assertThat(CODEC.encode("step", Cash.EUR, Cash.class)).hasToString("\"EUR\"");
    }

    @Test
    void keepsANullComponentOfAStep() {
        assertThat(CODEC.decode("step", CODEC.encode("step", new Card(null)), Card.class))
                .isEqualTo(new Card(null));
        assertThatThrownBy(() -> CODEC.decode("step", JsonText.parse("{}"), Card.class))
                .isInstanceOf(InvalidInputException.class);
    }

    @Test
    void rejectsAStepWhoseSubclassFieldsWouldBeLost() {
        assertThatThrownBy(() -> CODEC.encode("step", new Dog(), Animal.class))
                .isInstanceOf(InvalidInputException.class);
    }

    @Test
    void writesAResultThatCannotBeDecoded() {
        assertThat(CODEC.encode("result", new NoCreator(1, 2))).hasToString("{\"total\":3}");
    }

    @Test
    void writesAnEmojiAsUtf8() {
        assertThat(CODEC.encode("result", Map.of("🎉", Set.of("🎉", "a")))).hasToString("{\"🎉\":[\"a\",\"🎉\"]}");
    }

    @Test
    void decodesADecimalThatAModuleWritesAsAString() {
        PayloadCodec codec = new PayloadCodec(
                List.of(new SimpleModule().addSerializer(BigDecimal.class, ToStringSerializer.instance)));

        assertThat(codec.encode("payload", new Price(new BigDecimal("19.90")))).hasToString("{\"amount\":\"19.90\"}");
    }

    @Test
    void provesARecordOfStandardTypesExactWithoutARoundTrip() {
        assertThat(TypeTraits.of(Collect.class).exact()).isTrue();
        assertThat(TypeTraits.of(Metadata.class).exact()).isFalse();
    }
}
