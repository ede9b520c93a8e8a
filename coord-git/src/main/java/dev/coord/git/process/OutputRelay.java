package dev.coord.git.process;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Passes a child's output and errors on as they come, and counts them. */
final class OutputRelay {
    private static final long DRAIN_MILLIS = 10_000;

    private final OutputStream output;
    private final OutputStream errors;
    private final List<Thread> pumps = new ArrayList<>();
    private final AtomicLong bytes = new AtomicLong();

    OutputRelay(OutputStream output, OutputStream errors) {
        this.output = output;
        this.errors = errors;
    }

    void start(Process process) {
        pumps.add(new Thread(() -> pump(process.getInputStream(), output), "coord-relay-output"));
        pumps.add(new Thread(() -> pump(process.getErrorStream(), errors), "coord-relay-errors"));
        for (Thread pump : pumps) {
            pump.setDaemon(true);
            pump.start();
        }
    }

    long bytes() {
        return bytes.get();
    }

    /** Waits for the last bytes of a tree that has ended, but not for a process that escaped it with the pipe. */
    void drain() {
        try {
            for (Thread pump : pumps) {
                pump.join(DRAIN_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void pump(InputStream from, OutputStream to) {
        byte[] buffer = new byte[8192];
        try (from) {
            for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
                bytes.addAndGet(count);
                to.write(buffer, 0, count);
                to.flush();
            }
        } catch (IOException e) {
            // The pipe is closed, so the child learns of the failure as it would without a relay.
        }
    }
}
