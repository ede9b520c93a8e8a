package dev.coord.cli.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/**
 * One client's messages, a line each. The SDK's own transport fails when two threads send at once, does not tell when the
 * client has gone, and cannot cancel a request.
 */
final class StdioTransport implements McpServerTransportProvider {
    private static final Logger LOG = LoggerFactory.getLogger(StdioTransport.class);
    private static final String CANCELLED = "notifications/cancelled";

    private final McpJsonMapper json;
    private final OutputStream out;
    private final Executor writer;
    private final Map<Object, Disposable> open = new ConcurrentHashMap<>();
    private final CountDownLatch disconnected = new CountDownLatch(1);
    private @Nullable McpServerSession session;

    /** @param writer runs one write at a time, so that a client that is slow to read keeps nothing else waiting */
    StdioTransport(McpJsonMapper json, OutputStream out, Executor writer) {
        this.json = json;
        this.out = out;
        this.writer = writer;
    }

    /** Serves until the client closes either of its ends, and then cancels the requests that are open. */
    void serve(InputStream in) throws InterruptedException {
        Thread reader = new Thread(() -> read(in), "coord-mcp-reader");
        reader.setDaemon(true);
        reader.start();
        try {
            disconnected.await();
        } finally {
            open.values().forEach(Disposable::dispose);
        }
    }

    private void read(InputStream in) {
        try {
            new MessageLines(in, json, this::refuse).forEach(this::receive);
        } catch (IOException e) {
            LOG.debug("The client cannot be read", e);
        } finally {
            disconnected.countDown();
        }
    }

    private void receive(JSONRPCMessage message) {
        if (message instanceof McpSchema.JSONRPCNotification notice && CANCELLED.equals(notice.method())) {
            if (notice.params() instanceof Map<?, ?> params && params.get("requestId") != null) {
                open.getOrDefault(params.get("requestId"), Disposables.disposed())
                        .dispose();
            }
            return;
        }
        Mono<Void> handling = requireNonNull(session).handle(message);
        Disposable.Swap cancellation = Disposables.swap();
        if (message instanceof McpSchema.JSONRPCRequest request) {
            open.put(request.id(), cancellation);
            handling = handling.doFinally(signal -> open.remove(request.id(), cancellation));
        }
        cancellation.update(handling.subscribe(null, fault -> LOG.warn("A message could not be handled", fault)));
    }

    /** The SDK's messages cannot have the null id that a parse error needs. */
    private void refuse(String why) {
        write(() -> "{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":"
                + json.writeValueAsString(Map.of("code", McpSchema.ErrorCodes.PARSE_ERROR, "message", why)) + "}");
    }

    private interface Line {
        String text() throws IOException;
    }

    private void write(Line line) {
        writer.execute(() -> {
            try {
                out.write((line.text() + "\n").getBytes(UTF_8));
                out.flush();
            } catch (IOException e) {
                LOG.debug("The client cannot be written to", e);
                disconnected.countDown();
            }
        });
    }

    @Override
    public void setSessionFactory(McpServerSession.Factory factory) {
        session = factory.create(new McpServerTransport() {
            @Override
            public Mono<Void> sendMessage(JSONRPCMessage message) {
                return Mono.fromRunnable(() -> write(() -> json.writeValueAsString(message)));
            }

            @Override
            public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
                return json.convertValue(data, type);
            }

            @Override
            public Mono<Void> closeGracefully() {
                return StdioTransport.this.closeGracefully();
            }
        });
    }

    @Override
    public Mono<Void> notifyClients(String method, Object params) {
        return requireNonNull(session).sendNotification(method, params);
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.fromRunnable(disconnected::countDown);
    }
}
