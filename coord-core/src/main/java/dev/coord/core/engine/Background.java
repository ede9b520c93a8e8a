package dev.coord.core.engine;

import dev.coord.spi.Platform;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads of one coordinator, which end when it closes. */
public final class Background {
    private static final Logger LOG = LoggerFactory.getLogger(Background.class);
    private static final Duration TO_END = Duration.ofSeconds(30);

    private final Platform platform;
    private final Set<Job> jobs = new LinkedHashSet<>();
    private boolean closed;

    Background(Platform platform) {
        this.platform = platform;
    }

    /** A running thread. */
    public final class Job {
        private final Signal ended = new Signal(platform);
        private volatile @Nullable Thread thread;
        private volatile boolean cancelled;

        private Job() {}

        /** Interrupts the thread, and does not wait for it. */
        public void cancel() {
            cancelled = true;
            Thread running = thread;
            if (running != null && !isCurrent()) {
                running.interrupt();
                platform.unpark(running);
            }
        }

        /** Returns whether the thread ended within the timeout. It keeps an interrupt for later. */
        public boolean join(Duration timeout) {
            return !isCurrent() && ended.awaitUninterruptibly(timeout);
        }

        /** Cancels the job, and waits for it unless it is the caller. */
        public void stop() {
            cancel();
            join(TO_END);
        }

        private boolean isCurrent() {
            return Thread.currentThread().equals(thread);
        }

        private void run(String name, Runnable body) {
            thread = Thread.currentThread();
            if (cancelled) {
                Thread.currentThread().interrupt();
            }
            try {
                body.run();
            } catch (RuntimeException e) {
                if (!cancelled) {
                    LOG.warn("{} failed", name, e);
                }
            } finally {
                synchronized (Background.this) {
                    jobs.remove(this);
                }
                ended.raise();
            }
        }
    }

    /** Runs {@code body} on a new thread, which is interrupted when the coordinator closes. */
    public Job start(String name, Runnable body) {
        Job job = new Job();
        synchronized (this) {
            if (closed) {
                throw Connection.closedError();
            }
            jobs.add(job);
        }
        platform.start(name, () -> job.run(name, body));
        return job;
    }

    void close() {
        List<Job> running;
        synchronized (this) {
            closed = true;
            running = List.copyOf(jobs);
        }
        running.forEach(Job::cancel);
        running.forEach(job -> job.join(TO_END));
    }
}
