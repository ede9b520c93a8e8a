package dev.coord.runtime.workflow;

import dev.coord.core.engine.Table;
import dev.coord.core.engine.Tx;
import dev.coord.core.lease.LeaseRules;
import dev.coord.lease.Grant;
import dev.coord.lease.Resource;
import dev.coord.runtime.overview.OpenRun;
import java.util.List;
import java.util.Optional;

/** Where the runs that have not ended are kept, and who drives them. */
public final class OpenRuns {
    /** The table of their checkpoints, each of which has the stored components of an {@link OpenRun}. */
    public static final String TABLE = "workflow-run";

    private OpenRuns() {}

    /** Returns the role that the runner of a run holds. */
    public static Resource role(String run) {
        return new Resource(Resource.Kind.ROLE, "runner of " + run);
    }

    /** Returns who drives a run. */
    public static Optional<String> runnerOf(Tx tx, String run) {
        return LeaseRules.live(tx, role(run)).map(Grant::agent);
    }

    /** Returns those of the caller's repository. */
    public static List<OpenRun> read(Tx tx) {
        return tx.scan(new Table<>(TABLE, OpenRun.class).under(tx.repository())).stream()
                .map(open -> new OpenRun(
                        open.run(),
                        open.workflow(),
                        open.state(),
                        open.step(),
                        runnerOf(tx, open.run()).orElse(null),
                        open.updatedAt()))
                .toList();
    }
}
