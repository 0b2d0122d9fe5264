package dev.windlass.scheduler.alert;

import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.subethamail.smtp.RejectException;
import org.subethamail.smtp.server.SMTPServer;

/** A real SMTP server that keeps what it is sent. */
final class Mailbox implements AutoCloseable {
    final List<MimeMessage> mails = new CopyOnWriteArrayList<>();
    private final SMTPServer server;

    Mailbox(UnaryOperator<SMTPServer.Builder> options) {
        server = options.apply(SMTPServer.port(0).bindAddress(InetAddress.getLoopbackAddress()))
                .messageHandler((context, from, to, data) -> {
                    try {
                        mails.add(new MimeMessage((Session) null, new ByteArrayInputStream(data)));
                    } catch (MessagingException e) {
                        throw new RejectException(e.getMessage());
                    }
                })
                .build();
        server.start();
    }

    Channel channel(String host, Email.Tls tls, String password) {
        String username = password == null ? null : "windlass";
        return Channel.email(new Email(
                host,
                server.getPortAllocated(),
                tls,
                username,
                password,
                "Windlass é <jobs@example.com>",
                List.of("ops@example.com")));
    }

    @Override
    public void close() {
        server.stop();
    }
}
