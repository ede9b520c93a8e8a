package dev.coord.runtime.command;

import dev.coord.CoordException;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.core.engine.Session;
import dev.coord.core.lease.OncePerGrant;
import dev.coord.git.process.Child;
import dev.coord.git.process.Exit;
import dev.coord.git.process.Launch;
import dev.coord.git.process.OrphanedCommands;
import dev.coord.lease.Lease;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A child process that lives no longer than a lease. */
public final class GuardedCommand {
    private static final Logger LOG = LoggerFactory.getLogger(GuardedCommand.class);

    private GuardedCommand() {}

    /** Runs the command, renews the lease meanwhile, and releases it afterwards. */
    public static Outcome<Integer> run(Session session, Lease lease, String grantName, Launch launch) {
        Optional<Refusal> repeat = OncePerGrant.claim(session, lease.token()).refusal();
        if (repeat.isPresent()) {
            return Outcome.refused(repeat.get());
        }
        try {
            OrphanedCommands.end(grantName);
            return lease.renew().flatMap(grant -> await(lease, launch.under(grantName)));
        } finally {
            releaseIfPossible(lease::close);
        }
    }

    private static Outcome<Integer> await(Lease lease, Launch launch) {
        AtomicReference<Refusal> loss = new AtomicReference<>();
        try (Child child = launch.env("COORD_TOKEN", lease.token().toString())
                .inheritIo()
                .timeout(Limits.LONGEST)
                .start()) {
            lease.keepAlive(refusal -> {
                loss.set(refusal);
                child.cancel();
            });
            Exit exit = child.await();
            if (exit instanceof Exit.Exited exited) {
                releaseIfPossible(() -> lease.release().refusal().ifPresent(loss::set));
                Refusal lost = loss.get();
                return lost == null ? Outcome.ok(exited.status()) : Outcome.refused(lost);
            }
            Refusal lost = loss.get();
            if (lost == null) {
                throw NotAppliedException.interrupted(
                        "holding " + lease.grant().resource() + ", since this process is ending");
            }
            return Outcome.refused(lost);
        }
    }

    /** Runs a release whose failure must not hide how the command ended. The grant then expires by itself. */
    private static void releaseIfPossible(Runnable release) {
        try {
            release.run();
        } catch (CoordException e) {
            LOG.warn("The grant could not be released, and stays until it expires. {}", e.getMessage());
        }
    }
}
