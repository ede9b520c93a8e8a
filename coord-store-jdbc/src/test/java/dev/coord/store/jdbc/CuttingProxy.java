package dev.coord.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.spi.Platform;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A loopback proxy that cuts some connections in the middle of a commit: before the server has it, or before the reply. */
final class CuttingProxy implements AutoCloseable {
    final AtomicInteger cuts = new AtomicInteger();
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Random random = new Random(1);
    private final int target;

    CuttingProxy(int target) throws IOException {
        this.target = target;
        inBackground(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                inBackground(() -> relay(client));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void relay(Socket client) throws IOException {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), target)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            inBackground(() -> {
                try (client) {
                    server.getInputStream().transferTo(client.getOutputStream());
                }
            });
            byte[] buffer = new byte[1 << 16];
            for (int count = client.getInputStream().read(buffer);
                    count > 0;
                    count = client.getInputStream().read(buffer)) {
                // Only a commit with an event carries this text.
                boolean cut = new String(buffer, 0, count, UTF_8).contains("\"attempt\"") && random.nextInt(12) == 0;
                if (cut) {
                    client.close();
                    cuts.incrementAndGet();
                    // A third never arrive, a third arrive at once, and a third after the client has begun to ask.
                    int way = random.nextInt(3);
                    LockSupport.parkNanos(way == 2 ? 300_000_000 : 0);
                    server.getOutputStream().write(buffer, 0, way == 0 ? count / 2 : count);
                    LockSupport.parkNanos(100_000_000);
                    return;
                }
                server.getOutputStream().write(buffer, 0, count);
            }
        }
    }

    private interface Io {
        void run() throws IOException;
    }

    private static void inBackground(Io io) {
        Platform.system().start("proxy", () -> {
            try {
                io.run();
            } catch (IOException expected) {
                // Either end has closed its socket.
            }
        });
    }
}
