package dev.windlass.scheduler.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Futures;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.io.UnsupportedEncodingException;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends plain-text mail. No other class needs Angus Mail. */
final class EmailChannel implements Channel {
    private static final Logger LOG = LoggerFactory.getLogger(EmailChannel.class);
    private static final String TIMEOUT_MILLIS = "10000";

    private final Email settings;
    private final InternetAddress from;
    private final InternetAddress[] to;

    EmailChannel(Email settings) {
        this.settings = settings;
        from = parse("from", settings.from());
        to = settings.to().stream().map(address -> parse("to", address)).toArray(InternetAddress[]::new);
    }

    private static InternetAddress parse(String field, String text) {
        try {
            if (!Strings.printable(text).equals(text)) {
                throw new AddressException();
            }
            InternetAddress parsed = new InternetAddress(text, true);
            // Made anew, so that a name outside ASCII is encoded.
            return new InternetAddress(parsed.getAddress(), parsed.getPersonal(), UTF_8.name());
        } catch (AddressException | UnsupportedEncodingException e) {
            throw new InvalidInputException(
                    field,
                    "expected one address, such as ops@example.com, got " + Strings.printable(Strings.quote(text)));
        }
    }

    @Override
    public String name() {
        return "email";
    }

    @Override
    public String address() {
        return String.join(",", new TreeSet<>(settings.to()));
    }

    @Override
    public void send(AlertMessage message) throws IOException {
        try {
            MimeMessage mail = new MimeMessage(Session.getInstance(properties()));
            mail.setFrom(from);
            mail.setRecipients(Message.RecipientType.TO, to);
            mail.setSubject(message.title(), UTF_8.name());
            mail.setHeader("Auto-Submitted", "auto-generated");
            mail.setText(String.join("\n\n", message.lines()) + "\n", UTF_8.name());
            Transport.send(mail, settings.username(), settings.password());
        } catch (AuthenticationFailedException e) {
            throw new IOException("the server refused the username or password");
        } catch (MessagingException e) {
            // Trying again would send those who have it a copy each time.
            if (!(e instanceof SendFailedException partly
                    && partly.getValidSentAddresses() != null
                    && partly.getValidSentAddresses().length > 0)) {
                throw new IOException(reason(e));
            }
            LOG.warn("An alert reached only some of its recipients: {}", reason(e));
        }
    }

    private Properties properties() {
        String starttls = String.valueOf(settings.tls() == Email.Tls.STARTTLS);
        Properties properties = new Properties();
        Map.of(
                        "host",
                        settings.host(),
                        "port",
                        String.valueOf(settings.port()),
                        "starttls.enable",
                        starttls,
                        "starttls.required",
                        starttls,
                        "ssl.enable",
                        String.valueOf(settings.tls() == Email.Tls.IMPLICIT),
                        "ssl.checkserveridentity",
                        "true",
                        "connectiontimeout",
                        TIMEOUT_MILLIS,
                        "timeout",
                        TIMEOUT_MILLIS,
                        "sendpartial",
                        "true",
                        "quitwait",
                        "false")
                .forEach((name, value) -> properties.setProperty("mail.smtp." + name, value));
        return properties;
    }

    private String reason(MessagingException error) {
        Throwable root = Futures.root(error);
        String reason = error.getMessage() + (error.getCause() == null ? "" : ": " + root.getMessage());
        String password = settings.password();
        return Strings.printable(
                Strings.shorten((password == null ? reason : reason.replace(password, "***")).strip(), 300));
    }
}
