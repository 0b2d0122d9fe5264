package dev.windlass.api.server;

import dev.windlass.api.problem.Problem;
import dev.windlass.internal.json.Json;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.Map;

/** A complete response, which either Micronaut or a {@link FastPath} can send. */
public record Reply(int status, String contentType, byte[] body, Map<String, String> headers) {
    public static Reply json(int status, Object value) {
        return json(status, value, Map.of());
    }

    public static Reply json(int status, Object value, Map<String, String> headers) {
        return new Reply(status, "application/json", Json.bytes(value), headers);
    }

    public static Reply of(Problem problem) {
        return new Reply(problem.status(), Problem.CONTENT_TYPE, problem.json(), problem.headers());
    }

    /** A 200 response with a JSON body. */
    public static HttpResponse<byte[]> ok(Object value) {
        return json(200, value).response();
    }

    public MutableHttpResponse<byte[]> response() {
        MutableHttpResponse<byte[]> response =
                HttpResponse.ok(body).status(status).contentType(contentType);
        headers.forEach(response::header);
        return response;
    }

    FullHttpResponse encode() {
        HttpHeaders all = DefaultHttpHeadersFactory.headersFactory()
                .newHeaders()
                .add(HttpHeaderNames.CONTENT_TYPE, contentType)
                .addInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
        headers.forEach(all::add);
        return new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                HttpResponseStatus.valueOf(status),
                Unpooled.wrappedBuffer(body),
                all,
                EmptyHttpHeaders.INSTANCE);
    }
}
