package dev.windlass.scheduler.alert;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A message as each service takes it, in forms that none of them reads as markup. */
final class Bodies {
    private Bodies() {}

    /** A line is short enough to stay under Slack's 3,000 characters a block, even if every character is escaped. */
    static Object slack(AlertMessage message) {
        List<Object> blocks = Stream.concat(Stream.of(message.title()), message.lines().stream())
                .<Object>map(line -> Map.of(
                        "type",
                        "section",
                        "text",
                        Map.of("type", "plain_text", "text", escapeForSlack(line), "emoji", false)))
                .toList();
        return Map.of(
                "text", escapeForSlack(message.text()),
                "mrkdwn", false,
                "unfurl_links", false,
                "unfurl_media", false,
                "blocks", blocks);
    }

    private static String escapeForSlack(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    /** An Adaptive Card. A {@code TextBlock} would be read as Markdown, and a {@code TextRun} is not. */
    static Object teams(AlertMessage message) {
        List<Object> body = new ArrayList<>(List.of(textRun(message.title(), "Bolder")));
        message.lines().forEach(line -> body.add(textRun(line, "Default")));
        Map<String, Object> card = Map.of(
                "$schema", "http://adaptivecards.io/schemas/adaptive-card.json",
                "type", "AdaptiveCard",
                "version", "1.2",
                "body", body);
        Map<String, @Nullable Object> attachment = new LinkedHashMap<>();
        attachment.put("contentType", "application/vnd.microsoft.card.adaptive");
        attachment.put("contentUrl", null);
        attachment.put("content", card);
        return Map.of("type", "message", "attachments", List.of(attachment));
    }

    private static Object textRun(String text, String weight) {
        return Map.of(
                "type", "RichTextBlock", "inlines", List.of(Map.of("type", "TextRun", "text", text, "weight", weight)));
    }
}
