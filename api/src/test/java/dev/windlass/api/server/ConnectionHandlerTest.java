package dev.windlass.api.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.api.Servers;
import dev.windlass.api.auth.RequestAuthenticator;
import dev.windlass.api.auth.Sessions;
import dev.windlass.api.auth.Tokens;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpServerCodec;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConnectionHandlerTest {
    @Test
    void freesTheHeadersOfARejectedRequestWhileItsBodyIsPending() {
        Tokens tokens = Tokens.parse("admin:secret");
        var authenticator = new RequestAuthenticator(tokens, new Sessions(Servers.OPEN.windlass, tokens, ""));
        var admission = new AdmissionControl(
                ServerLimits.standard(), new BasePath(""), authenticator, (_, _) -> null, _ -> null);
        EmbeddedChannel channel = new EmbeddedChannel();
        channel.pipeline().addLast("codec", new HttpServerCodec());
        admission.registerConnection(channel, "codec", null);
        List<HttpRequest> heads = new ArrayList<>();
        channel.pipeline().addAfter("codec", "recorder", new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                heads.add((HttpRequest) message);
                context.fireChannelRead(message);
            }
        });

        channel.writeInbound(Unpooled.copiedBuffer("POST /v1/events HTTP/1.1\r\nContent-Length: 9\r\n\r\n", UTF_8));

        assertThat(channel.<ByteBuf>readOutbound().toString(UTF_8)).startsWith("HTTP/1.1 401");
        assertThat(channel.isOpen()).isTrue();
        assertThat(heads.getFirst().headers()).isEmpty();
        channel.finishAndReleaseAll();
    }
}
