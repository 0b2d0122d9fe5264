package dev.windlass.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.api.TestApi.Answer;
import dev.windlass.api.webhook.Webhook;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.job.JobInfo;
import io.micrometer.core.instrument.Counter;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.Socket;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HookTest {
    private final TestApi api = Servers.GUARDED;
    private final String id = TestApi.fresh("evt");
    private final String body =
            "{\"data\": {\"id\": \"inner\", \"type\": \"inner\"},  \"id\": \"" + id + "\", \"type\": \"invoice.paid\"}";
    private final long now = Instant.now().getEpochSecond();

    private static String hex(String secret, String message) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
        return HexFormat.of().formatHex(mac.doFinal(message.getBytes(UTF_8)));
    }

    private Answer stripe(long time, String scheme, String signed, String sent) throws GeneralSecurityException {
        String header = "t=" + time + ",v1=00," + scheme + "="
                + com.stripe.net.Webhook.Util.computeHmacSha256(Servers.STRIPE_SECRET, time + "." + signed);
        return api.post("/v1/hooks/stripe", sent, "Stripe-Signature", header);
    }

    private Answer github(String signature, String sent) {
        return api.post(
                "/v1/hooks/github?key=query-secret",
                sent,
                "X-Hub-Signature-256",
                "sha256=" + signature,
                "X-GitHub-Delivery",
                id,
                "X-GitHub-Event",
                "push");
    }

    private Answer standard(long time, String signedId) throws Exception {
        String signature = new com.standardwebhooks.Webhook(Servers.STANDARD_SECRET).sign(signedId, time, body);
        return api.post(
                "/v1/hooks/standard",
                body,
                "webhook-id",
                id,
                "webhook-timestamp",
                "" + time,
                "webhook-signature",
                "v1,old " + signature);
    }

    /** A first delivery is 202, which also shows that no refused one was stored. */
    private void assertStored(Answer answer, String type) {
        JobInfo job = api.windlass.jobs().get(answer.is(202).at("/id"));
        assertThat(job.payload().text()).isEqualTo(body);
        assertThat(job.eventType()).isEqualTo(type);
    }

    @Test
    void aStripeEventIsVerifiedAndStoredOnce() throws GeneralSecurityException {
        stripe(now, "v1", body, body + " ").isProblem(401, "does not match");
        stripe(now, "v0", body, body).isProblem(401, "does not match");
        stripe(now - 600, "v1", body, body).isProblem(401, "check both clocks");
        api.post("/v1/hooks/stripe", body).isProblem(401, "Stripe-Signature header is missing");

        assertStored(stripe(now, "v1", body, body), "invoice.paid");
        String retried = body.replace("inner", "changed");
        assertThat(stripe(now + 1, "v1", retried, retried).is(200).at("/duplicate"))
                .isEqualTo("true");
    }

    @Test
    void aGitHubDeliveryMayBeAFormOrJson() throws GeneralSecurityException {
        String form = "payload=" + URLEncoder.encode(body, UTF_8);
        github(hex("another secret", form), form).isProblem(401, "does not match");

        assertStored(github(hex(Servers.GITHUB_SECRET, form), form), "push");
        github(hex(Servers.GITHUB_SECRET, body), body).is(200);
    }

    @Test
    void theSignatureInGitHubsManualPassesThoughItsBodyIsNotJson() {
        github("757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17", "Hello, World!")
                .isProblem(400, "not valid JSON");
    }

    @Test
    void aStandardWebhookIsVerifiedAndStoredOnce() throws Exception {
        standard(now, "another id").isProblem(401, "does not match");
        standard(now - 600, id).isProblem(401, "check both clocks");
        standard(now + 600, id).isProblem(401, "check both clocks");

        assertStored(standard(now, id), "invoice.paid");
        standard(now + 1, id).is(200);
        api.post("/v1/hooks/other", body).isProblem(404, "there is no hook");
    }

    @Test
    void theOfficialStripeLibraryAcceptsAHeaderThatTheServerAccepts() throws Exception {
        String unicodeBody = body.replace("inner", "jos\u00e9");
        String header = "t=" + now + ",v1=" + hex(Servers.STRIPE_SECRET, now + "." + unicodeBody);
        assertThat(com.stripe.net.Webhook.Signature.verifyHeader(unicodeBody, header, Servers.STRIPE_SECRET, 300))
                .isTrue();
        api.post("/v1/hooks/stripe", unicodeBody, "Stripe-Signature", header).is(202);
    }

    @ParameterizedTest
    @ValueSource(ints = {2 << 20, 25 << 20})
    void recordsASignedDeliveryThatIsTooLarge(int bytes) throws GeneralSecurityException {
        String large = '"' + "x".repeat(bytes - 2) + '"';
        Counter rejections = api.metrics
                .get("windlass.webhooks.rejected")
                .tag("hook", "github")
                .counter();
        double previousCount = rejections.count();
        PrintStream standardError = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            github(hex("another secret", large), large).is(401);
            github(hex(Servers.GITHUB_SECRET, large), large).is(413);
        } finally {
            System.setErr(standardError);
        }

        assertThat(rejections.count()).isEqualTo(previousCount + 1);
        assertThat(log.toString(UTF_8)).containsOnlyOnce(id).doesNotContain("query-secret", "xxxx");
        assertThat(api.windlass.audit().latest(10))
                .filteredOn(change -> change.detail().contains(id))
                .singleElement()
                .satisfies(change -> {
                    assertThat(List.of(change.actor(), change.action(), change.target()))
                            .containsExactly("webhook github", "webhook.reject", "from-github");
                    assertThat(change.detail()).contains(bytes + " bytes: 413");
                });
    }

    @Test
    void acceptsADeliveryWhileStalledBodiesFillTheBudget() throws Exception {
        String stalled = "POST /sign-in HTTP/1.1\r\nContent-Length: 65536\r\n\r\n" + "x".repeat(65_535);
        List<Socket> sockets = new ArrayList<>();
        try {
            for (int i = 0; i < 192; i++) {
                sockets.add(api.open(stalled));
            }
            Awaitility.await().atMost(ofSeconds(30)).until(() -> api.gauge("held") >= 192 * 65_535);
            assertStored(github(hex(Servers.GITHUB_SECRET, body), body), "push");
        } finally {
            for (Socket socket : sockets) {
                socket.close();
            }
        }
    }

    @Test
    void aBadHookIsRefusedWithoutShowingItsSecret() {
        Map.of(
                        "{\"verify\": \"strip\", \"secret\": \"8675309\", \"queue\": \"q\"}", "hooks.h.verify",
                        "{\"verify\": \"stripe\", \"secret\": 8675309, \"queue\": \"q\"}", "hooks.h.secret",
                        "{\"verify\": \"standard\", \"secret\": \"whsec_!8675309\", \"queue\": \"q\"}",
                                "hooks.h.secret",
                        "{\"verify\": \"github\", \"secret\": \"8675309\"}", "hooks.h.queue",
                        "\"8675309\"", "hooks.h")
                .forEach((json, field) -> assertThatThrownBy(() -> new JsonField("hooks.h", Json.tree(json))
                                .within(() -> Webhook.fromJson("h", Json.tree(json))))
                        .hasMessageStartingWith(field + ": ")
                        .hasMessageNotContaining("8675309"));
    }

    private Answer postToRotatingHook(String headerPrefix, com.standardwebhooks.Webhook signer) throws Exception {
        return api.post(
                "/v1/hooks/rotating",
                body,
                headerPrefix + "id",
                id,
                headerPrefix + "timestamp",
                "" + now,
                headerPrefix + "signature",
                signer.sign(id, now, body));
    }

    @Test
    void acceptsSvixHeaderNames() throws Exception {
        postToRotatingHook("svix-", new com.standardwebhooks.Webhook("b3RoZXI="))
                .isProblem(401, "svix-signature");

        assertStored(
                postToRotatingHook("svix-", new com.standardwebhooks.Webhook(Servers.STANDARD_SECRET)), "invoice.paid");
    }

    @Test
    void acceptsEachListedSecret() throws Exception {
        postToRotatingHook("webhook-", new com.standardwebhooks.Webhook(Servers.STANDARD_SECRET))
                .is(202);
        postToRotatingHook("webhook-", new com.standardwebhooks.Webhook(Servers.UNPREFIXED_SECRET))
                .is(200);
    }

    @Test
    void acceptsTheBytesOfAnUnprefixedSecretAsTheKey() throws Exception {
        postToRotatingHook("webhook-", new com.standardwebhooks.Webhook(Servers.UNPREFIXED_SECRET.getBytes(UTF_8)))
                .is(202);
    }
}
