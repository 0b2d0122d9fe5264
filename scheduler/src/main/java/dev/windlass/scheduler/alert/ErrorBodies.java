package dev.windlass.scheduler.alert;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the error in the body of a chat service's response. Only a code is taken, because other text may quote the URL. */
final class ErrorBodies {
    private static final Pattern SLACK_CODE = Pattern.compile("[a-z_]{1,60}");
    private static final Pattern WORKFLOW_CODE = Pattern.compile("\"code\"\\s*:\\s*\"([A-Za-z]{1,60})\"");
    private static final Pattern CONNECTOR_FAILURE =
            Pattern.compile("Webhook message delivery failed(?:.*?( HTTP error \\d{3}))?");

    private ErrorBodies() {}

    /** Slack responds to a failure with an error status and a code such as {@code channel_is_archived}. */
    static Optional<String> findSlackError(int status, String body) {
        return Optional.of(body.strip())
                .filter(code -> status / 100 != 2 && SLACK_CODE.matcher(code).matches());
    }

    /** A Teams workflow responds with an error status and JSON. A Teams connector reports a failure with status 200. */
    static Optional<String> findTeamsError(int status, String body) {
        Matcher connector = CONNECTOR_FAILURE.matcher(body);
        if (connector.lookingAt()) {
            return Optional.of("delivery failed" + (connector.group(1) == null ? "" : " with" + connector.group(1)));
        }
        Matcher workflow = WORKFLOW_CODE.matcher(body);
        return status / 100 != 2 && workflow.find() ? Optional.of(workflow.group(1)) : Optional.empty();
    }
}
