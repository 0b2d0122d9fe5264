package dev.windlass.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.api.auth.Sessions;
import dev.windlass.api.auth.Tokens;
import dev.windlass.localredis.TestRedis;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.HttpCookie;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Uses {@link Sessions} on separate clients, as separate API processes do. {@link ReverseProxyTest} covers the pages. */
class SessionTest {
    private static final Tokens TOKENS = Tokens.parse("admin:first,read:second");

    private final String namespace = TestApi.fresh("session");
    private final List<Windlass> clients = new ArrayList<>();
    private final Map<String, String> cookieJar = new HashMap<>();

    @AfterEach
    void closeClients() {
        clients.forEach(Windlass::close);
    }

    private Sessions createProcess(String namespace, String basePath) {
        clients.add(Windlass.connect(TestRedis.url(), options -> options.namespace(namespace)));
        return new Sessions(clients.getLast(), TOKENS, basePath);
    }

    private void storeCookies(List<String> setCookieHeaders) {
        setCookieHeaders.stream()
                .flatMap(header -> HttpCookie.parse(header).stream())
                .forEach(cookie ->
                        cookieJar.compute(cookie.getName(), (_, _) -> cookie.hasExpired() ? null : cookie.getValue()));
    }

    private HttpHeaders createHeaders() {
        HttpHeaders headers = new DefaultHttpHeaders();
        cookieJar.forEach((name, value) -> headers.add("cookie", name + "=" + value));
        return headers;
    }

    @Test
    void signingOutRevokesACopiedCookieOnEveryProcess() {
        Sessions first = createProcess(namespace, "");
        Sessions second = createProcess(namespace, "");
        storeCookies(first.signIn("first", createHeaders()));
        HttpHeaders copied = createHeaders();
        assertThat(second.authenticate(copied).roles()).isEqualTo("admin");

        storeCookies(first.signOut(createHeaders()));

        assertThat(cookieJar).isEmpty();
        assertThat(Stream.of(first, second))
                .noneMatch(process -> process.authenticate(copied).isAuthenticated());
    }

    @Test
    void deploymentsOnOneHostKeepSeparateSessions() {
        Sessions signedOut = createProcess(namespace, "");
        List<Sessions> others = List.of(createProcess(namespace + "-2", ""), createProcess(namespace, "/jobs"));
        others.forEach(process -> storeCookies(process.signIn("first", createHeaders())));
        storeCookies(signedOut.signIn("first", createHeaders()));

        storeCookies(signedOut.signOut(createHeaders()));

        assertThat(signedOut.authenticate(createHeaders()).isAuthenticated()).isFalse();
        assertThat(others)
                .allMatch(process -> process.authenticate(createHeaders()).hasSession());
    }

    @Test
    void signingInWithAnotherTokenReplacesTheSession() {
        Sessions sessions = createProcess(namespace, "");
        storeCookies(sessions.signIn("first", createHeaders()));
        storeCookies(sessions.signIn("second", createHeaders()));

        assertThat(cookieJar).hasSize(1);
        assertThat(sessions.authenticate(createHeaders()).roles()).isEqualTo("read");
    }
}
