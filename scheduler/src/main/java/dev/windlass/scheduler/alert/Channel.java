package dev.windlass.scheduler.alert;

import dev.windlass.internal.json.JsonField;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Somewhere that alerts go. Implement it for a service of your own. */
public interface Channel {
    /** What logs and errors call it, such as {@code slack}. It holds no secret. */
    String name();

    /**
     * What tells it from other channels, and is the same in every scheduler. It may hold a secret, since only its digest is
     * stored.
     */
    String address();

    /**
     * Returns once the message has been taken, or fails within about half a minute.
     *
     * @throws IOException with a message that holds no secret. The alerts are tried again
     */
    void send(AlertMessage message) throws IOException, InterruptedException;

    /** A Slack incoming webhook. */
    static Channel slack(URI url) {
        return new HttpChannel("slack", url, Map.of(), Bodies::slack, ErrorBodies::findSlackError);
    }

    /** A Teams workflow that starts "when a Teams webhook request is received". */
    static Channel teams(URI url) {
        return new HttpChannel("teams", url, Map.of(), Bodies::teams, ErrorBodies::findTeamsError);
    }

    /** Posts each message as JSON, with these headers. */
    static Channel webhook(URI url, Map<String, String> headers) {
        return new HttpChannel("webhook", url, headers, message -> message, null);
    }

    /** Sends mail. It needs {@code org.eclipse.angus:angus-mail} on the class path. */
    static Channel email(Email settings) {
        return new EmailChannel(settings);
    }

    /** Reads one item of {@code alerts} in {@code windlass.yaml}. */
    static Channel fromJson(JsonNode item) {
        return ChannelReader.read(JsonField.root(item));
    }
}
