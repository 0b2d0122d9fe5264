package dev.windlass.worker.http;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.json.JsonText;
import dev.windlass.worker.internal.external.BoundedOutputBuffer;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.DeflaterInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class ResponseDecoderTest {
    private static final byte[] JSON = "{\"name\":\"é\"}".getBytes(UTF_8);

    static byte[] gzip(byte[] bytes) throws IOException {
        var output = new ByteArrayOutputStream();
        try (var compressor = new GZIPOutputStream(output)) {
            compressor.write(bytes);
        }
        return output.toByteArray();
    }

    private static Object decodeResult(String header, String value, byte[] bytes) {
        var head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
        head.headers().set(header, value);
        var body = new BoundedOutputBuffer();
        body.append(ByteBuffer.wrap(bytes));
        return ResponseDecoder.decodeBody(head, body).toResult();
    }

    @Test
    void decompressesGzipAndDeflate() throws IOException {
        byte[] deflated = new DeflaterInputStream(new ByteArrayInputStream(JSON)).readAllBytes();

        assertThat(decodeResult("Content-Encoding", "GZIP", gzip(JSON))).isEqualTo(JsonText.parse(JSON));
        assertThat(decodeResult("Content-Encoding", "deflate", deflated)).isEqualTo(JsonText.parse(JSON));
        assertThat(decodeResult("Content-Encoding", "gzip", new byte[0])).isNull();
    }

    @Test
    void stopsDecompressingAtTheResultLimit() throws IOException {
        assertThat(decodeResult(
                        "Content-Encoding", "gzip", gzip("a".repeat(8 << 20).getBytes(UTF_8))))
                .asString()
                .startsWith(
                        "{\"truncated\":true,\"bytes\":" + ResponseDecoder.MAX_DECOMPRESSED_BYTES + ",\"start\":\"aaa");
    }

    @Test
    void truncatesABodyThatExceedsTheLimitWhileCompressed() throws IOException {
        byte[] incompressible = new byte[1_100_000];
        new Random(1).nextBytes(incompressible);

        assertThat(decodeResult("Content-Encoding", "gzip", gzip(incompressible)))
                .asString()
                .startsWith("{\"truncated\":true");
    }

    @Test
    void describesABodyThatCannotBeDecompressed() throws IOException {
        assertThat(List.of(
                        decodeResult("Content-Encoding", "gzip", JSON),
                        decodeResult("Content-Encoding", "gzip", Arrays.copyOf(gzip(JSON), 15)),
                        decodeResult("Content-Encoding", "br", JSON)))
                .allMatch(result -> result.toString().contains("could not be decompressed"));
    }

    @Test
    void appliesTheDeclaredCharset() {
        assertThat(decodeResult("Content-Type", "text/plain; Charset=\"windows-1252\"", new byte[] {'a', (byte) 0x80}))
                .isEqualTo("a€");
        assertThat(decodeResult("Content-Type", "application/json;charset=utf-16", "[1]".getBytes(UTF_16)))
                .isEqualTo(JsonText.parse("[1]"));
    }

    @Test
    void readsAnUnknownCharsetAsUtf8() {
        for (String charset : List.of("no-such", "", "?")) {
            assertThat(decodeResult("Content-Type", "application/json; charset=" + charset, JSON))
                    .isEqualTo(JsonText.parse(JSON));
        }
    }
}
