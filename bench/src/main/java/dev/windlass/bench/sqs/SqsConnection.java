package dev.windlass.bench.sqs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.api.auth.Hmac;
import dev.windlass.api.auth.SignatureV4;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;

/** A minimal SQS client on one connection. An SDK would use more CPU than the server that it measures. */
public final class SqsConnection implements AutoCloseable {
    public static final String SECRET = "bench-secret";

    private static final String SIGNED_HEADERS = "host;x-amz-date;x-amz-target";
    private static final DateTimeFormatter TIME_FORMAT =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Pattern CONTENT_LENGTH = Pattern.compile("(?i)content-length: *(\\d+)");

    private final Socket socket;
    private final InputStream input;
    private final String host;
    private final String time = TIME_FORMAT.format(Instant.now());
    private final String scope = time.substring(0, 8) + "/us-east-1/sqs/aws4_request";
    private final Mac signer;
    private final byte[] buffer = new byte[64 << 10];

    public SqsConnection(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(60_000);
        input = socket.getInputStream();
        host = "127.0.0.1:" + port;
        byte[] key = ("AWS4" + SECRET).getBytes(UTF_8);
        for (String part : scope.split("/", -1)) {
            key = Hmac.create(key, part).doFinal();
        }
        signer = Hmac.create(key, "");
    }

    /** Sends a signed request whose ASCII body has {@code members} and the queue's URL, and returns the response's body. */
    String call(String operation, String queue, String members) throws IOException {
        String body = "{\"QueueUrl\":\"http://" + host + "/000000000000/" + queue + "\""
                + (members.isEmpty() ? "" : ",") + members + "}";
        String headers = "host:" + host + "\nx-amz-date:" + time + "\nx-amz-target:AmazonSQS." + operation + "\n";
        String canonicalRequest = "POST\n/\n\n" + headers + "\n" + SIGNED_HEADERS + "\n" + computeSha256(body);
        byte[] signature =
                signer.doFinal(String.join("\n", SignatureV4.ALGORITHM, time, scope, computeSha256(canonicalRequest))
                        .getBytes(UTF_8));
        String request = "POST / HTTP/1.1\r\n" + headers.replace("\n", "\r\n")
                + "authorization: " + SignatureV4.ALGORITHM + " Credential=bench/" + scope + ", SignedHeaders="
                + SIGNED_HEADERS
                + ", Signature=" + HexFormat.of().formatHex(signature)
                + "\r\ncontent-type: application/x-amz-json-1.0\r\ncontent-length: " + body.length() + "\r\n\r\n"
                + body;
        socket.getOutputStream().write(request.getBytes(UTF_8));
        return readResponse();
    }

    private static String computeSha256(String text) {
        return SignatureV4.computeSha256(text.getBytes(UTF_8));
    }

    private String readResponse() throws IOException {
        for (int length = 0; ; ) {
            int byteCount = input.read(buffer, length, buffer.length - length);
            if (byteCount <= 0) {
                throw new IOException("the response is incomplete after " + length + " bytes");
            }
            length += byteCount;
            String response = new String(buffer, 0, length, ISO_8859_1);
            int bodyIndex = response.indexOf("\r\n\r\n") + 4;
            Matcher contentLength = CONTENT_LENGTH.matcher(response);
            if (bodyIndex >= 4
                    && contentLength.find()
                    && length - bodyIndex == Integer.parseInt(contentLength.group(1))) {
                if (!response.startsWith("HTTP/1.1 200") || response.contains("SenderFault")) {
                    throw new IOException("the request failed: " + response);
                }
                return response.substring(bodyIndex);
            }
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
