package dev.windlass.scheduler.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.check.Finding;
import dev.windlass.check.Severity;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.testing.Namespace;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.subethamail.smtp.auth.EasyAuthenticationHandlerFactory;
import org.subethamail.smtp.auth.LoginFailedException;
import tools.jackson.databind.JsonNode;

class ChannelTest {
    private static final String HOSTILE =
            "<!channel> <https://evil.example|bank> [a](b) *x* & é\r\nBcc: x@example.com\u001b[2J";
    private static final String SHOWN =
            "<!channel> <https://evil.example|bank> [a](b) *x* & é\\r\\nBcc: x@example.com\\u001b[2J";
    private static final AlertMessage MESSAGE = message(HOSTILE);

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private static AlertMessage message(String text) {
        var finding =
                new Finding("id", Finding.Kind.DEAD_JOBS, Severity.WARNING, text, "mail", null, null, text, "Fix.");
        return AlertMessage.of("m1", "shop", new Alert(Alert.State.NEW, Instant.EPOCH, null, finding));
    }

    private Receiver receiver() {
        return namespace.closeLater(new Receiver());
    }

    @Test
    void slackGetsEscapedPlainTextWithinItsLimit() throws Exception {
        Receiver receiver = receiver();
        Channel.slack(receiver.url()).send(MESSAGE);

        assertThat(receiver.last().toString())
                .doesNotContain("<", ">", "\"type\":\"mrkdwn\"")
                .contains("&lt;!channel&gt;", "\"mrkdwn\":false");
        Channel.slack(receiver.url()).send(message("&".repeat(5000)));
        assertThat(receiver.last().get("blocks"))
                .allSatisfy(
                        block -> assertThat(block.at("/text/text").asString()).hasSizeBetween(1, 3000));
    }

    @Test
    void teamsGetsAnAdaptiveCardOfTextRuns() throws Exception {
        Receiver receiver = receiver();
        receiver.status = 202;
        Channel.teams(receiver.url()).send(MESSAGE);

        assertThat(receiver.last().get("type").asString()).isEqualTo("message");
        JsonNode attachment = receiver.last().at("/attachments/0");
        assertThat(attachment.get("contentType").asString()).isEqualTo("application/vnd.microsoft.card.adaptive");
        assertThat(attachment.findValuesAsString("type")).containsOnly("AdaptiveCard", "RichTextBlock", "TextRun");
        assertThat(attachment.findValuesAsString("text")).contains(SHOWN);
    }

    @Test
    void aWebhookGetsTheFindingAsDataWithItsHeaders() throws Exception {
        Receiver receiver = receiver();
        Map<String, Object> item =
                Map.of("webhook", receiver.url() + "\n", "headers", Map.of("Authorization", "Bearer t"));
        Channel.fromJson(Json.tree(Json.bytes(item))).send(MESSAGE);

        assertThat(receiver.last().at("/alerts/0/state").asString()).isEqualTo("new");
        assertThat(receiver.last().at("/alerts/0/finding/problem").asString()).isEqualTo(HOSTILE);
        assertThat(receiver.posts.get(0).headers().getFirst("Authorization")).isEqualTo("Bearer t");
        assertThat(receiver.posts.get(0).headers().getFirst("Idempotency-Key")).isEqualTo("m1");
    }

    @Test
    void aFailureNamesNoUrlAndARedirectIsNotFollowed() {
        Receiver receiver = receiver();
        Channel channel = receiver.channel();
        receiver.status = 307;
        assertThatThrownBy(() -> channel.send(MESSAGE)).hasMessage("it answered HTTP 307; check its URL");
        assertThat(receiver.posts).hasSize(1);

        receiver.beforeAnswer = () -> {
            throw new IllegalStateException("hang up");
        };
        assertThatThrownBy(() -> channel.send(MESSAGE))
                .hasNoCause()
                .hasMessageStartingWith("it did not answer")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void usersTextAddsNoMailHeaderAndTlsIsNotSkippedForAServerThatLacksIt() throws Exception {
        Mailbox mailbox = namespace.closeLater(new Mailbox(server -> server));
        assertThatThrownBy(() ->
                        mailbox.channel("127.0.0.1", Email.Tls.STARTTLS, "pw").send(MESSAGE))
                .hasMessageContaining("STARTTLS is required");
        assertThat(mailbox.mails).isEmpty();

        mailbox.channel("127.0.0.1", Email.Tls.NONE, null).send(MESSAGE);
        MimeMessage mail = mailbox.mails.get(0);
        assertThat(mail.getSubject()).endsWith(SHOWN);
        assertThat(mail.getHeader("Bcc")).isNull();
        assertThat(((InternetAddress) mail.getFrom()[0]).getPersonal()).isEqualTo("Windlass é");
        assertThat(mail.getContentType()).startsWith("text/plain");
        assertThat(mail.getContent().toString()).startsWith(SHOWN);
    }

    @Test
    void mailGoesOverTlsOnlyToATrustedServerOfThatName(@TempDir Path temp) throws Exception {
        SSLContext tls = selfSignedForLocalhost(temp);
        var logins = new EasyAuthenticationHandlerFactory((user, password, context) -> {
            if (!password.equals("right")) {
                throw new LoginFailedException();
            }
        });
        Mailbox upgrading = namespace.closeLater(new Mailbox(server ->
                server.requireTLS().startTlsSocketFactory(tls).requireAuth().authenticationHandlerFactory(logins)));
        Mailbox implicit = namespace.closeLater(new Mailbox(server -> server.serverSocketFactory(tls)));
        assertThatThrownBy(() -> upgrading
                        .channel("localhost", Email.Tls.STARTTLS, "right")
                        .send(MESSAGE))
                .hasMessageContaining("certification path");

        SSLContext usual = SSLContext.getDefault();
        namespace.closeLater(() -> SSLContext.setDefault(usual));
        SSLContext.setDefault(tls);
        assertThatThrownBy(() -> upgrading
                        .channel("127.0.0.1", Email.Tls.STARTTLS, "right")
                        .send(MESSAGE))
                .hasMessageContaining("subject alternative");
        assertThatThrownBy(() ->
                        implicit.channel("127.0.0.1", Email.Tls.IMPLICIT, null).send(MESSAGE))
                .hasMessageContaining("subject alternative");
        assertThatThrownBy(() -> upgrading
                        .channel("localhost", Email.Tls.STARTTLS, "wrong")
                        .send(MESSAGE))
                .hasMessage("the server refused the username or password");
        upgrading.channel("localhost", Email.Tls.STARTTLS, "right").send(MESSAGE);
        implicit.channel("localhost", Email.Tls.IMPLICIT, null).send(MESSAGE);

        assertThat(upgrading.mails).hasSize(1);
        assertThat(implicit.mails).hasSize(1);
    }

    private static SSLContext selfSignedForLocalhost(Path directory) throws Exception {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        List<String> command = new ArrayList<>(List.of(keytool));
        command.addAll(List.of(
                "-genkeypair -keyalg EC -keystore keys.p12 -storepass secret -dname CN=localhost -ext san=dns:localhost"
                        .split(" ", -1)));
        assertThat(new ProcessBuilder(command)
                        .directory(directory.toFile())
                        .start()
                        .waitFor())
                .isZero();
        KeyStore store = KeyStore.getInstance(directory.resolve("keys.p12").toFile(), "secret".toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, "secret".toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'https://h/s3cret' | expected a channel
            {'slak': 'https://h/s3cret'} | slak: unknown field; did you mean "slack"?
            {'slack': 'https://h/s3cret', 'teams': 'https://h/'} | expected exactly one of
            {'slack': 'h/s3cret'} | slack: expected an http:// or https:// URL
            {'teams': 'https://h/s3cret x'} | teams: expected a URL; illegal character in path
            {'slack': 'https://h/s3cret', 'headers': {}} | headers: unknown field
            {'webhook': 'https://u:s3cret@h/'} | webhook: has a user name or password
            {'webhook': 'https://h/', 'headers': {'A': 's3cret\\nB: c'}} | headers.A: cannot be sent
            {'email': 'smtp://u:s3cret@h'} | email: expected names with their values
            {'email': {'host': 'smtp://u:s3cret@h', 'from': 'a@b.c', 'to': 'a@b.c'}} | email.host: expected a host name alone
            {'email': {'host': 'h', 'port': '0', 'from': 'a@b.c', 'to': 'a@b.c'}} | email.port: expected 1 to 65535
            {'email': {'host': 'h', 'from': 'a@b.c', 'to': 'a@b.c, d@e.f'}} | email.to: expected one address
            {'email': {'host': 'h', 'from': 'a@b.c\\r\\nBcc: d@e.f', 'to': 'a@b.c'}} | email.from: expected one address
            {'email': {'host': 'h', 'password': 's3cret', 'from': 'a@b.c', 'to': 'a@b.c'}} | email.username: is missing
            {'email': {'host': 'h', 'tls': 'none', 'username': 'u', 'password': 's3cret', 'from': 'a@b.c', 'to': 'a@b.c'}} | email.tls: "none" would send
            """)
    void aBadChannelIsRefusedByNameWithoutItsSecret(String item, String error) {
        assertThatThrownBy(() -> Channel.fromJson(Json.tree(item.replace('\'', '"'))))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith(error)
                .hasMessageNotContaining("s3cret");
    }
}
