package dev.windlass.internal.store.queue;

import dev.windlass.dlq.Cause;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.QueueRegistry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Dead jobs by cause, from the counters that every death and replay keeps up. */
public final class Causes {
    private Causes() {}

    public static List<Cause> counted(ScriptExecutor redis, List<String> queues) {
        List<LuaTable> stats =
                new QueueRegistry(redis).runOnEach(queues, QueueScripts.READ_QUEUE, new LuaTable().put("causes", true));
        List<Cause> causes = new ArrayList<>();
        for (int i = 0; i < queues.size(); i++) {
            String queue = queues.get(i);
            List<?> fields = stats.get(i).list("causes");
            // A cause has one counter for each encryption key that it was stored under.
            Map<String, Long> countByCause = new LinkedHashMap<>();
            for (int at = 0; at < fields.size(); at += 2) {
                countByCause.merge(
                        redis.cipher().decryptForDisplay((byte[]) fields.get(at)),
                        Long.parseLong(LuaTable.text(fields.get(at + 1))),
                        Long::sum);
            }
            countByCause.forEach((cause, count) -> causes.add(new Cause(queue, cause, count)));
        }
        return causes;
    }
}
