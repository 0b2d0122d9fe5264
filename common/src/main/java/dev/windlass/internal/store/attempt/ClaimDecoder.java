package dev.windlass.internal.store.attempt;

import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.store.format.JobHeader;
import dev.windlass.internal.store.format.PackedRecords;
import dev.windlass.internal.store.format.RecordEncryption;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobOptions;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.worker.JobRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes the claimed jobs in a queue's response. */
public final class ClaimDecoder {
    private ClaimDecoder() {}

    public static List<ClaimedJob> decodeJobs(
            ValueCipher cipher, String queue, LuaTable response, LuaTable callResponse, String token) {
        List<byte[]> attachments = callResponse.attachments();
        List<String> ids = Ids.split(response.text("ids"));
        List<?> values = response.has("valuesAt")
                ? attachments.subList((int) response.number("valuesAt"), attachments.size())
                : response.list("values");
        PackedRecords records = new PackedRecords(response.has("fields") ? response.texts("fields") : ids, values);
        LuaTable statuses = response.message("statuses");
        List<ClaimedJob> jobs = new ArrayList<>(ids.size());
        for (String id : ids) {
            jobs.add(decodeJob(
                    new JobId(queue, id),
                    token,
                    RecordEncryption.decode(records.getRecord(id), cipher),
                    statuses.list(id)));
        }
        return jobs;
    }

    /** {@code lib/admission.lua} lists the values in {@code status}, which is empty for a fast-path job. */
    private static ClaimedJob decodeJob(JobId id, String token, @Nullable JobRecord record, List<?> status) {
        JobOptions options = record == null ? JobOptions.NONE : JobHeader.unpackForHandler(id.queue(), record.header());
        if (status.isEmpty()) {
            return new ClaimedJob(
                    id,
                    token,
                    record,
                    options,
                    0,
                    record == null ? 0 : JobHeader.getFirstDueTime(record, options),
                    0,
                    false,
                    false);
        }
        return new ClaimedJob(
                id,
                token,
                record,
                options,
                ((Number) status.get(0)).intValue(),
                Math.max(record == null ? 0 : record.createdAt(), ((Number) status.get(1)).longValue()),
                ((Number) status.get(2)).intValue(),
                (Boolean) status.get(3),
                (Boolean) status.get(4),
                status.size() > 5 ? LuaTable.text(status.get(5)) : "");
    }
}
