package dev.coord.runtime;

import static java.util.Objects.requireNonNull;

import dev.coord.Limits;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.git.process.Child;
import dev.coord.git.process.Exit;
import dev.coord.git.process.Launch;
import dev.coord.lease.Grant;
import dev.coord.lease.Lease;
import java.util.concurrent.atomic.AtomicReference;

/** A child process that lives no longer than a lease. */
final class GuardedCommand {
    private GuardedCommand() {}

    static Outcome<Integer> run(Lease lease, Launch launch) {
        try (lease) {
            // A repeated request gets its first answer, which may be a grant that has long ended.
            if (lease.renew() instanceof Outcome.Refused<Grant> ended) {
                return ended.recast();
            }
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
                return exit instanceof Exit.Exited exited
                        ? lease.release().map(grant -> exited.status())
                        : Outcome.refused(requireNonNull(loss.get()));
            }
        }
    }
}
