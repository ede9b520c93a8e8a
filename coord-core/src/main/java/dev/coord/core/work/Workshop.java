package dev.coord.core.work;

import dev.coord.core.agent.Mechanisms;
import dev.coord.core.engine.Session;
import dev.coord.core.queue.Queues;
import dev.coord.spi.worktree.Checkouts;
import dev.coord.work.WorkSettings;
import dev.coord.work.Worker;

/** What the workers of one coordinator share in one repository. It is safe for many threads. */
public record Workshop(Checkouts checkouts, WorkSettings settings, Mechanisms mechanisms, Queues queues) {
    /** Returns the worker that acts through a session, with its request id if it has one. */
    public Worker worker(Session session) {
        return new StoredWorker(this, session);
    }
}
