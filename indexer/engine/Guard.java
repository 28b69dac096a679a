package worthwalk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.Unpooled;
import io.netty.channel.*;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Supplier;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.opensearch.Version;
import org.opensearch.cluster.node.DiscoveryNode;
import org.opensearch.common.network.NetworkService;
import org.opensearch.common.settings.ClusterSettings;
import org.opensearch.common.settings.Settings;
import org.opensearch.common.util.BigArrays;
import org.opensearch.common.util.PageCacheRecycler;
import org.opensearch.core.action.ActionListener;
import org.opensearch.core.common.io.stream.NamedWriteableRegistry;
import org.opensearch.core.indices.breaker.CircuitBreakerService;
import org.opensearch.core.xcontent.NamedXContentRegistry;
import org.opensearch.http.HttpServerTransport;
import org.opensearch.http.netty4.Netty4HttpServerTransport;
import org.opensearch.telemetry.tracing.Tracer;
import org.opensearch.threadpool.ThreadPool;
import org.opensearch.transport.*;

/** Takes the place of OpenSearch's network module, so that no unguarded way in is left. */
public class Guard extends Netty4ModulePlugin {
    /** The SHA-256 of the one Authorization header that is let in. */
    private final byte[] key;

    public Guard(Settings settings, Path config) throws IOException {
        key = Files.readAllBytes(config.resolve("guard.key"));
    }

    @Override
    public Map<String, Supplier<HttpServerTransport>> getHttpTransports(
            Settings settings, ThreadPool threads, BigArrays arrays, PageCacheRecycler pages,
            CircuitBreakerService breakers, NamedXContentRegistry registry, NetworkService network,
            HttpServerTransport.Dispatcher dispatcher, ClusterSettings cluster, Tracer tracer) {
        return Map.of("guarded", () -> new Netty4HttpServerTransport(settings, network, arrays,
                threads, registry, dispatcher, cluster, new SharedGroupFactory(settings), tracer) {
            @Override
            protected ChannelInboundHandlerAdapter createHeaderVerifier() {
                return new Door();
            }

            @Override
            public ChannelHandler configureServerChannelHandler() {
                return new HttpChannelHandler(this, handlingSettings) {
                    /** HTTP/1.1 alone, since an upgrade to HTTP/2 would come before the door. */
                    @Override
                    protected void configurePipeline(Channel channel) {
                        configureDefaultHttpPipeline(channel.pipeline());
                    }
                };
            }
        });
    }

    /** A single node talks to no other, so its transport opens no port and makes no connection. */
    @Override
    public Map<String, Supplier<Transport>> getTransports(
            Settings settings, ThreadPool threads, PageCacheRecycler pages,
            CircuitBreakerService breakers, NamedWriteableRegistry registry, NetworkService network,
            Tracer tracer) {
        return Map.of("portless", () -> new TcpTransport(
                settings, Version.CURRENT, threads, pages, breakers, registry, network, tracer) {
            @Override
            protected void doStart() {
                profileSettings.forEach(this::bindServer);
            }

            @Override
            protected TcpServerChannel bind(String name, InetSocketAddress address) {
                return new NoSocket(address);
            }

            @Override
            protected TcpChannel initiateChannel(DiscoveryNode node) throws IOException {
                throw new IOException("The embedded engine connects to no other node.");
            }

            @Override
            protected void stopInternal() {}
        });
    }

    private record NoSocket(InetSocketAddress getLocalAddress) implements TcpServerChannel {
        public boolean isOpen() { return false; }
        public void close() {}
        public void addCloseListener(ActionListener<Void> listener) { listener.onResponse(null); }
    }

    /** Sees each request of one connection as soon as its headers are read, and before its body. */
    private class Door extends ChannelInboundHandlerAdapter {
        private static final String REFUSAL =
                "{\"error\":\"Use the URL that `worthwalk engine status` prints.\"}\n";
        private boolean isFirst = true, isAdmitted, isClosing;

        @Override
        public void channelRead(ChannelHandlerContext context, Object part) throws Exception {
            if (part instanceof HttpRequest request && !isClosing) {
                byte[] given = request.headers().get("Authorization", "").getBytes(ISO_8859_1);
                byte[] digest = MessageDigest.getInstance("SHA-256").digest(given);
                isAdmitted = MessageDigest.isEqual(digest, key);
                if (!isAdmitted) refuse(context, request);
                isFirst = false;
            }
            if (isAdmitted) {
                context.fireChannelRead(part);
                return;
            }
            // Closing before the body has ended could reset the connection, and lose the refusal.
            if (isClosing && part instanceof LastHttpContent) context.close();
            ReferenceCountUtil.release(part);
        }

        private void refuse(ChannelHandlerContext context, HttpRequest request) throws Exception {
            String challenge = request.headers().get("Worthwalk-Challenge");
            isClosing = challenge == null || !isFirst;
            String answer = String.join("\r\n",
                    request.decoderResult().isSuccess()
                            ? "HTTP/1.1 401 Unauthorized" : "HTTP/1.1 400 Bad Request",
                    isClosing ? "Connection: close" : "Worthwalk-Proof: " + proof(context, challenge),
                    "WWW-Authenticate: Basic realm=\"Worthwalk\"",
                    "Content-Type: application/json",
                    "Content-Length: " + REFUSAL.length(),
                    "",
                    REFUSAL);
            context.writeAndFlush(Unpooled.copiedBuffer(answer, ISO_8859_1));
        }

        /** Shows that this is the engine. It covers the port, so it is no use on any other. */
        private String proof(ChannelHandlerContext context, String challenge)
                throws GeneralSecurityException {
            int port = ((InetSocketAddress) context.channel().localAddress()).getPort();
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return HexFormat.of().formatHex(mac.doFinal((port + " " + challenge).getBytes(ISO_8859_1)));
        }
    }
}
