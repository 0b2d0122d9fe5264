package dev.windlass.deploy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the units, each with the drop-in that they share. */
final class Systemd {
    private Systemd() {}

    /** The map stands for the environment files that an operator writes: the lines of each, by its path. */
    static List<Service> read(Map<String, List<String>> files) throws IOException {
        List<Service> all = new ArrayList<>();
        for (String role : Machine.ROLES) {
            List<String> unit = new ArrayList<>(Files.readAllLines(Path.of("systemd/windlass-" + role + ".service")));
            unit.addAll(Files.readAllLines(Path.of("systemd/windlass-.service.d/every-role.conf")));
            List<String> pairs = words(unit, "Environment");
            for (String file : words(unit, "EnvironmentFile")) {
                String path = file.replace("%j", role);
                pairs.addAll(path.startsWith("-") ? files.getOrDefault(path.substring(1), List.of()) : files.get(path));
            }
            Map<String, String> environment = new HashMap<>();
            pairs.forEach(pair -> Image.assign(environment, pair));
            List<String> command = words(unit, "ExecStart");
            String port = command.get(command.indexOf(role.equals("api") ? "--port" : "--health-port") + 1);
            Duration stopPeriod = Duration.ofSeconds(
                    Long.parseLong(words(unit, "TimeoutStopSec").get(0)));
            all.add(new Service(
                    role, command, environment, List.of(Service.get(port, "/health/readiness")), stopPeriod));
        }
        return all;
    }

    private static List<String> words(List<String> unit, String setting) {
        List<String> words = new ArrayList<>();
        for (String line : unit) {
            if (line.startsWith(setting + "=")) {
                words.addAll(List.of(line.substring(setting.length() + 1).split(" ")));
            }
        }
        return words;
    }
}
