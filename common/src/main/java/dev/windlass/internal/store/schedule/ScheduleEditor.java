package dev.windlass.internal.store.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.schedule.ScheduleChanges.Snapshot;
import dev.windlass.internal.store.schedule.ScheduleRegistry.Entry;
import dev.windlass.schedule.Schedule;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Creates, edits, declares and deletes schedules, each by compare-and-set. A change returns whether it changed anything. */
public final class ScheduleEditor {
    /** Throws if a change must not be applied to the schedule, which is empty if it does not exist. */
    @FunctionalInterface
    public interface Precondition {
        Precondition NONE = _ -> {};

        void check(Optional<StoredSchedule> stored);
    }

    private final ScheduleChanges changes;
    private final PayloadCodec codec;
    private final ValueCipher cipher;

    public ScheduleEditor(ScriptExecutor redis, PayloadCodec codec) {
        this.changes = new ScheduleChanges(redis);
        this.codec = codec;
        this.cipher = redis.cipher();
    }

    public Optional<StoredSchedule> find(String id) {
        return changes.readSnapshot(id).stored();
    }

    public boolean set(Schedule schedule, Precondition precondition) {
        ScheduleDefinition definition = ScheduleDefinition.of(schedule, codec, cipher);
        return replace(schedule, definition, null, precondition);
    }

    /** Replaces the schedule, and records it as the last declaration. */
    public boolean apply(Schedule schedule, @Nullable String owner) {
        ScheduleDefinition definition = ScheduleDefinition.of(schedule, codec, cipher);
        return replace(schedule, definition, DeclarationDigests.of(definition, owner), Precondition.NONE);
    }

    public boolean wouldChange(Schedule schedule, @Nullable String owner) {
        Snapshot snapshot = changes.readSnapshot(schedule.id());
        checkNewCron(schedule, snapshot);
        return snapshot.differsFrom(ScheduleDefinition.of(schedule, codec, cipher), owner);
    }

    /** Applies the fields that differ from the last declaration. */
    public boolean declare(Schedule schedule, @Nullable String owner) {
        ScheduleDefinition definition = ScheduleDefinition.of(schedule, codec, cipher);
        DeclarationDigests declaration = DeclarationDigests.of(definition, owner);
        while (true) {
            Snapshot snapshot = changes.readSnapshot(schedule.id());
            DeclarationDigests storedDeclaration =
                    requireNonNullElse(snapshot.entry().declaration(), DeclarationDigests.EMPTY);
            DeclarationDigests previous = storedDeclaration.decrypt(cipher);
            boolean encryptionCurrent = storedDeclaration.isEncryptionCurrent(cipher)
                    && snapshot.stored().stream()
                            .allMatch(stored -> stored.definition().isEncryptionCurrent());
            List<String> changedFields = declaration.listChangedFields(
                    previous, digest -> LegacyPayloadDigest.matches(digest, schedule, snapshot.stored(), codec));
            boolean staysDeleted = changedFields.isEmpty() && snapshot.stored().isEmpty();
            boolean sameOwner = owner == null || owner.equals(previous.owner());
            if (changedFields.isEmpty()
                    && (staysDeleted || sameOwner)
                    && encryptionCurrent
                    && previous.findLegacyPayloadDigest().isEmpty()) {
                return false;
            }
            ScheduleDefinition merged = merge(snapshot, definition, changedFields);
            if (changedFields.contains("timing")) {
                checkNewCron(schedule, snapshot);
            }
            if (staysDeleted
                    ? changes.tryDelete(snapshot.entry(), declaration)
                    : changes.tryPut(snapshot, merged, owner, declaration)) {
                return !staysDeleted && snapshot.differsFrom(merged, owner);
            }
        }
    }

    /** Stores a declaration again, if Redis has lost it. A schedule that has been created since keeps its fields. */
    public boolean restore(Schedule schedule, @Nullable String owner) {
        ScheduleDefinition definition = ScheduleDefinition.of(schedule, codec, cipher);
        Snapshot snapshot = changes.readSnapshot(schedule.id());
        return snapshot.entry().declaration() == null
                && changes.tryPut(
                        snapshot,
                        merge(snapshot, definition, List.of()),
                        owner,
                        DeclarationDigests.of(definition, owner));
    }

    /** Deletes a declared schedule and clears its declaration, so that a later declaration creates it again. */
    public boolean undeclare(String id) {
        while (true) {
            Entry entry = changes.completePendingChange(id);
            if (entry.declaration() == null || entry.declaration().equals(DeclarationDigests.EMPTY)) {
                return false;
            }
            if (changes.tryDelete(entry, DeclarationDigests.EMPTY)) {
                return entry.queue() != null;
            }
        }
    }

    public boolean delete(String id, Precondition precondition) {
        while (true) {
            Snapshot snapshot = changes.readSnapshot(id);
            precondition.check(snapshot.stored());
            if (snapshot.stored().isEmpty() || changes.tryDelete(snapshot.entry(), null)) {
                return snapshot.stored().isPresent();
            }
        }
    }

    private boolean replace(
            Schedule schedule,
            ScheduleDefinition definition,
            @Nullable DeclarationDigests declaration,
            Precondition precondition) {
        String owner = declaration == null ? null : declaration.owner();
        while (true) {
            Snapshot snapshot = changes.readSnapshot(schedule.id());
            precondition.check(snapshot.stored());
            checkNewCron(schedule, snapshot);
            if (changes.tryPut(snapshot, definition, owner, declaration)) {
                return snapshot.differsFrom(definition, owner);
            }
        }
    }

    /** A stored expression keeps its meaning, so only a new one is checked. */
    private static void checkNewCron(Schedule schedule, Snapshot snapshot) {
        String storedExpression = snapshot.stored()
                .map(stored -> stored.definition().cronExpression())
                .orElse(null);
        if (schedule.cron() != null && !schedule.cron().expression().equals(storedExpression)) {
            schedule.cron().checkUnambiguous();
        }
    }

    /** If the stored fields and the declared changes do not form a valid schedule, the whole declaration applies. */
    private static ScheduleDefinition merge(
            Snapshot snapshot, ScheduleDefinition declared, List<String> changedFields) {
        ScheduleDefinition merged = snapshot.stored()
                .map(stored -> stored.definition().withFields(declared, changedFields))
                .orElse(declared);
        try {
            merged.parseSchedule(snapshot.entry().id());
            return merged;
        } catch (InvalidInputException e) {
            return declared;
        }
    }
}
