package dev.windlass.deploy;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * One process, as a deployment describes it.
 *
 * @param probes commands that succeed once it is healthy
 * @param stopPeriod how long it has between SIGTERM and SIGKILL
 */
record Service(
        String role,
        List<String> command,
        Map<String, String> environment,
        List<List<String>> probes,
        Duration stopPeriod) {

    static List<String> get(String port, String path) {
        return List.of("curl", "-fsS", "http://127.0.0.1:" + port + path);
    }
}
