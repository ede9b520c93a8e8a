package dev.coord.bench.heartbeat;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.Callable;

/** One stream on a connection of its own. It speaks bare HTTP, so that a client library's time is not measured. */
final class Reporter implements Callable<String>, Closeable {
    private final Socket socket;
    private final BufferedReader replies;
    private final byte[] request;

    Reporter(URI server, String stream) throws IOException {
        String body = "{\"host\": \"bench\", \"note\": \"All is well.\"}";
        request = ("POST /heartbeats/" + stream
                        + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: "
                        + body.length() + "\r\n\r\n" + body)
                .getBytes(StandardCharsets.UTF_8);
        socket = new Socket(InetAddress.getLoopbackAddress(), server.getPort());
        replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
    }

    /** Sends a heartbeat, and returns the reply's body, which is one line. */
    @Override
    public String call() throws IOException {
        socket.getOutputStream().write(request);
        String status = line();
        String body = status;
        while (!body.startsWith("{")) {
            body = line();
        }
        if (!status.startsWith("HTTP/1.1 200")) {
            throw new IOException(status + " " + body);
        }
        return body;
    }

    private String line() throws IOException {
        return Objects.requireNonNull(replies.readLine(), "The server closed the connection.");
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
