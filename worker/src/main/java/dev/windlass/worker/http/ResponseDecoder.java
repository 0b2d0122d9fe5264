package dev.windlass.worker.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.job.NewJob;
import dev.windlass.worker.internal.external.BoundedOutputBuffer;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;

/** Converts a response's body to UTF-8, by its {@code Content-Encoding} and the {@code charset} of its {@code Content-Type}. */
final class ResponseDecoder {
    /** One byte over the result limit marks the result as truncated. Decompression stops there, whatever the ratio. */
    static final int MAX_DECOMPRESSED_BYTES = NewJob.MAX_PAYLOAD_BYTES + 1;

    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset=\"?([a-z\\d][\\w.:+-]*)");

    private ResponseDecoder() {}

    /** An undecodable body is replaced by a description, because the status alone decides the attempt's outcome. */
    static BoundedOutputBuffer decodeBody(HttpResponse head, BoundedOutputBuffer body) {
        String encoding =
                head.headers().get(HttpHeaderNames.CONTENT_ENCODING, "").strip().toLowerCase(Locale.ROOT);
        Charset charset = parseCharset(head.headers().get(HttpHeaderNames.CONTENT_TYPE, ""));
        boolean compressed = !encoding.isEmpty() && !encoding.equals("identity");
        if (body.getTotalBytes() == 0 || (!compressed && charset.equals(UTF_8))) {
            return body;
        }
        byte[] bytes = body.toByteArray();
        boolean isPrefix = body.getTotalBytes() > bytes.length;
        try {
            bytes = compressed ? decompress(encoding, bytes, isPrefix) : bytes;
        } catch (IOException _) {
            return createBuffer("the response body could not be decompressed; gzip and deflate are supported", 0);
        }
        long size = Math.max(bytes.length, body.getTotalBytes());
        return createBuffer(new String(bytes, charset), size > NewJob.MAX_PAYLOAD_BYTES ? size : 0);
    }

    private static Charset parseCharset(String contentType) {
        Matcher parameter = CHARSET.matcher(contentType);
        return parameter.find() ? Charset.forName(parameter.group(1), UTF_8) : UTF_8;
    }

    private static byte[] decompress(String encoding, byte[] compressed, boolean isPrefix) throws IOException {
        var output = new ByteArrayOutputStream();
        var source = new ByteArrayInputStream(compressed);
        try (InputStream input = switch (encoding) {
            case "gzip", "x-gzip" -> new GZIPInputStream(source);
            case "deflate" -> new InflaterInputStream(source);
            default -> throw new IOException("unsupported Content-Encoding");
        }) {
            byte[] chunk = new byte[8192];
            for (int count;
                    (count = input.read(chunk, 0, Math.min(chunk.length, MAX_DECOMPRESSED_BYTES - output.size())))
                            > 0; ) {
                output.write(chunk, 0, count);
            }
        } catch (EOFException e) {
            if (!isPrefix) {
                throw e;
            }
        }
        return output.toByteArray();
    }

    private static BoundedOutputBuffer createBuffer(String text, long minTotalBytes) {
        BoundedOutputBuffer buffer = new BoundedOutputBuffer();
        buffer.append(ByteBuffer.wrap(text.getBytes(UTF_8)));
        buffer.raiseTotalBytes(minTotalBytes);
        return buffer;
    }
}
