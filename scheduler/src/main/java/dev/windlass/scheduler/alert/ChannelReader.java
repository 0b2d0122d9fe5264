package dev.windlass.scheduler.alert;

import dev.windlass.internal.json.JsonField;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads a channel from a file. No error repeats a value that could be a URL or a password. */
final class ChannelReader {
    private static final List<String> KINDS = List.of("slack", "teams", "webhook", "email");

    private ChannelReader() {}

    static Channel read(JsonField item) {
        if (!item.node().isObject()) {
            throw item.invalid("expected a channel, such as \"slack: ${SLACK_URL}\"");
        }
        item.object("slack", "teams", "webhook", "email", "headers");
        List<String> kinds = KINDS.stream().filter(item.members()::containsKey).toList();
        if (kinds.size() != 1) {
            throw item.invalid(
                    "expected exactly one of " + String.join(", ", KINDS) + "; give each channel an item of its own");
        }
        String kind = kinds.get(0);
        JsonField value = item.required(kind);
        if (kind.equals("webhook")) {
            Map<String, String> headers = new LinkedHashMap<>();
            item.optional("headers")
                    .ifPresent(
                            all -> mapping(all).members().forEach((name, header) -> headers.put(name, secret(header))));
            URI url = url(value);
            return item.within(() -> Channel.webhook(url, headers));
        }
        item.object(kind);
        if (kind.equals("email")) {
            return value.within(() -> Channel.email(email(mapping(value.detached()))));
        }
        URI url = url(value);
        return item.within(() -> kind.equals("slack") ? Channel.slack(url) : Channel.teams(url));
    }

    private static Email email(JsonField email) {
        email.object("host", "port", "tls", "username", "password", "from", "to");
        Optional<Email.Tls> tls = email.optional("tls").map(field -> field.choice(Email.Tls.class));
        int port = email.optional("port")
                .map(ChannelReader::port)
                .orElse(tls.orElse(Email.Tls.STARTTLS).usualPort());
        JsonField to = email.required("to");
        return new Email(
                secret(email.required("host")),
                port,
                tls.orElse(port == Email.Tls.IMPLICIT.usualPort() ? Email.Tls.IMPLICIT : Email.Tls.STARTTLS),
                email.optional("username").map(ChannelReader::secret).orElse(null),
                email.optional("password").map(ChannelReader::secret).orElse(null),
                email.required("from").text(),
                to.node().isArray() ? to.items().stream().map(JsonField::text).toList() : List.of(to.text()));
    }

    /** A file's values arrive as text, so that a password of digits stays one. */
    private static int port(JsonField field) {
        return field.node().asString().matches("\\d{1,9}") ? field.node().asInt() : field.integer();
    }

    private static URI url(JsonField field) {
        try {
            return new URI(secret(field).strip());
        } catch (URISyntaxException e) {
            throw field.invalid("expected a URL; " + e.getReason().toLowerCase(Locale.ROOT));
        }
    }

    private static JsonField mapping(JsonField field) {
        if (!field.node().isObject()) {
            throw field.invalid("expected names with their values");
        }
        return field;
    }

    private static String secret(JsonField field) {
        if (!field.node().isString()) {
            throw field.invalid("expected a string; put it in quotes");
        }
        return field.text();
    }
}
