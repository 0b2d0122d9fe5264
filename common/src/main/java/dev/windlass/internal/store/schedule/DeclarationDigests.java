package dev.windlass.internal.store.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.internal.payload.IdempotencyDigest;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.util.Ids;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the registry keeps of a schedule's last declaration: a digest of each field that is not at its default.
 *
 * @param digestByField keyed by field name, and by {@code payloadValue} for the payload's order-independent digest
 */
record DeclarationDigests(
        Map<String, String> digestByField, @Nullable String owner) {
    /** Of a schedule that is not declared. */
    static final DeclarationDigests EMPTY = new DeclarationDigests(Map.of(), null);

    private static final String OWNER = "owner";
    private static final String PAYLOAD_VALUE = "payloadValue";
    private static final List<String> PAYLOAD_DIGESTS = List.of(ScheduleDefinition.PAYLOAD, PAYLOAD_VALUE);
    private static final Map<String, String> DEFAULTS = Map.of("zone", "UTC", "overlap", "skip", "missed", "once");

    static DeclarationDigests of(ScheduleDefinition definition, @Nullable String owner) {
        Map<String, String> digests = new HashMap<>();
        for (String name : ScheduleDefinition.FIELD_NAMES) {
            byte[] value = definition.getField(name);
            if (value != null && !new String(value, UTF_8).equals(DEFAULTS.get(name))) {
                digests.put(name, Ids.digest(value));
            }
        }
        digests.put(
                PAYLOAD_VALUE,
                IdempotencyDigest.digestPayload(definition.payload().bytes()));
        return new DeclarationDigests(digests, owner);
    }

    static DeclarationDigests decode(LuaTable stored) {
        Map<String, String> digests = new HashMap<>();
        stored.fields().keySet().forEach(name -> digests.put(name, stored.text(name)));
        String owner = digests.remove(OWNER);
        return new DeclarationDigests(digests, owner);
    }

    /** A payload with few possible values could be guessed from its digests. */
    DeclarationDigests encrypt(ValueCipher cipher) {
        return mapPayloadDigests(cipher::encryptText);
    }

    DeclarationDigests decrypt(ValueCipher cipher) {
        return mapPayloadDigests(cipher::decryptText);
    }

    boolean isEncryptionCurrent(ValueCipher cipher) {
        return PAYLOAD_DIGESTS.stream()
                .map(digestByField::get)
                .filter(Objects::nonNull)
                .allMatch(cipher::isCurrentText);
    }

    private DeclarationDigests mapPayloadDigests(UnaryOperator<String> mapper) {
        Map<String, String> digests = new HashMap<>(digestByField);
        PAYLOAD_DIGESTS.forEach(name -> digests.computeIfPresent(name, (_, digest) -> mapper.apply(digest)));
        return new DeclarationDigests(digests, owner);
    }

    LuaTable encode() {
        LuaTable stored = new LuaTable().put(OWNER, owner);
        digestByField.forEach(stored::put);
        return stored;
    }

    /** The digest of the payload's bytes, if this declaration was stored without the order-independent one. */
    Optional<String> findLegacyPayloadDigest() {
        return digestByField.containsKey(PAYLOAD_VALUE)
                ? Optional.empty()
                : Optional.ofNullable(digestByField.get(ScheduleDefinition.PAYLOAD));
    }

    /**
     * Lists the fields that differ from the previous declaration.
     *
     * @param matchesLegacyPayloadDigest whether this declaration's payload can have produced a digest of bytes
     */
    List<String> listChangedFields(DeclarationDigests previous, Predicate<String> matchesLegacyPayloadDigest) {
        boolean samePayload = previous.findLegacyPayloadDigest()
                .map(matchesLegacyPayloadDigest::test)
                .orElseGet(() -> hasSameDigest(previous, PAYLOAD_VALUE));
        return ScheduleDefinition.FIELD_NAMES.stream()
                .filter(name -> name.equals(ScheduleDefinition.PAYLOAD) ? !samePayload : !hasSameDigest(previous, name))
                .toList();
    }

    private boolean hasSameDigest(DeclarationDigests other, String name) {
        return Objects.equals(digestByField.get(name), other.digestByField.get(name));
    }
}
