package dev.windlass.cli.admin;

import dev.windlass.error.InvalidInputException;
import dev.windlass.queue.QueueSetting;
import dev.windlass.queue.QueueSettings;
import java.util.List;
import picocli.CommandLine.Command;

/** A flag for each queue setting. */
@Command
final class SettingFlags extends DescriptorFlags<QueueSetting> {
    SettingFlags() {
        super(List.of(QueueSetting.values()));
    }

    QueueSettings read() {
        QueueSettings settings = applyGivenFlags(QueueSettings.NONE, QueueSettings::withText);
        if (settings.equals(QueueSettings.NONE)) {
            throw new InvalidInputException("", "name a setting to change, such as --max-attempts 5");
        }
        return settings;
    }
}
