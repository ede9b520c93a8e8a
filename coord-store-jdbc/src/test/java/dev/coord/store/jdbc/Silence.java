package dev.coord.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.spi.Platform;
import dev.coord.spi.store.Store;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/** A loopback proxy that passes on some of its clients' messages, and then keeps their connections open in silence. */
final class Silence implements AutoCloseable {
    private static final Pattern PORT = Pattern.compile("(?<=127\\.0\\.0\\.1:)\\d+");
    private static final int NEVER = Integer.MAX_VALUE;

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicInteger messagesLeft;
    private final String url;

    private Silence(String serverUrl, int messages) throws IOException {
        messagesLeft = new AtomicInteger(messages);
        url = PORT.matcher(serverUrl).replaceFirst("" + listener.getLocalPort());
        int port = Integer.parseInt(PORT.matcher(serverUrl)
                .results()
                .map(MatchResult::group)
                .findFirst()
                .orElseThrow());
        inBackground(() -> {
            while (true) {
                relay(listener.accept(), new Socket(InetAddress.getLoopbackAddress(), port));
            }
        });
    }

    /** Has the database fall silent at each message that opening a store sends, all at the same time. */
    static void endsEveryOpening(String url) throws Exception {
        new JdbcStoreProvider().open(url, "silence", Path.of("")).close();
        int messages;
        try (Silence none = new Silence(url, NEVER);
                Store store = none.openByUrl()) {
            messages = NEVER - none.messagesLeft.get();
        }
        List<Silence> proxies = new ArrayList<>();
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<Callable<Boolean>> openings = new ArrayList<>();
            for (int passed = 0; passed <= messages; passed++) {
                Silence proxy = new Silence(url, passed == 0 ? NEVER : passed - 1);
                proxies.add(proxy);
                Callable<Store> opening = passed == 0 ? proxy::openOnAPoolWithNoTimeouts : proxy::openByUrl;
                openings.add(() -> isUnavailable(opening));
            }
            // Less than the minute that a statement may take once the store is open.
            List<Future<Boolean>> ends = threads.invokeAll(openings, 55, TimeUnit.SECONDS);

            assertThat(ends).map(Future::isCancelled).as("which openings hung").containsOnly(false);
            // A busy pool sends a few messages more, so the last openings may get through.
            assertThat(ends).map(Future::get).startsWith(true, true, true);
        } finally {
            threads.shutdown();
            for (Silence proxy : proxies) {
                proxy.close();
            }
        }
    }

    private static boolean isUnavailable(Callable<Store> opening) throws Exception {
        try (Store store = opening.call()) {
            return false;
        } catch (NotAppliedException e) {
            assertThat(e.code()).isEqualTo(ErrorCode.UNAVAILABLE);
            return true;
        }
    }

    private Store openByUrl() {
        return new JdbcStoreProvider().open(url, "silence", Path.of(""));
    }

    private Store openOnAPoolWithNoTimeouts() {
        return JdbcStore.open((DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DataSource.class}, (source, getConnection, none) -> {
                    messagesLeft.set(NEVER);
                    Connection connection = DriverManager.getConnection(url);
                    messagesLeft.set(0);
                    return connection;
                }));
    }

    private void relay(Socket client, Socket server) {
        sockets.addAll(List.of(client, server));
        inBackground(() -> server.getInputStream().transferTo(client.getOutputStream()));
        inBackground(() -> {
            byte[] buffer = new byte[1 << 16];
            for (int count; (count = client.getInputStream().read(buffer)) > 0; ) {
                if (messagesLeft.getAndDecrement() > 0) {
                    server.getOutputStream().write(buffer, 0, count);
                }
            }
            server.close();
            return client;
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private static void inBackground(Callable<?> io) {
        Platform.system().start("silence", () -> {
            try {
                io.call();
            } catch (Exception expected) {
                // Either end has closed its socket.
            }
        });
    }
}
