package dev.coord.runtime.catalogue;

import dev.coord.runtime.GitCoord;
import dev.coord.runtime.Toolbox;
import dev.coord.runtime.operations.BlameOperations;
import dev.coord.runtime.operations.ClaimOperations;
import dev.coord.runtime.operations.EventOperations;
import dev.coord.runtime.operations.FlagOperations;
import dev.coord.runtime.operations.HeartbeatOperations;
import dev.coord.runtime.operations.HookOperations;
import dev.coord.runtime.operations.LeaseOperations;
import dev.coord.runtime.operations.MessageOperations;
import dev.coord.runtime.operations.MutexOperations;
import dev.coord.runtime.operations.OverviewOperations;
import dev.coord.runtime.operations.QueueOperations;
import dev.coord.runtime.operations.ReviewOperations;
import dev.coord.runtime.operations.StoreOperations;
import dev.coord.runtime.operations.TaskOperations;
import dev.coord.runtime.operations.WatchdogOperations;
import dev.coord.runtime.operations.WorkOperations;
import dev.coord.runtime.operations.WorktreeOperations;
import java.util.List;
import java.util.stream.Stream;

/** A list of operations. */
public record Catalogue(List<Operation<?, ?>> operations) {
    public Catalogue {
        operations = List.copyOf(operations);
    }

    /** Returns the operations that need only this module. */
    public static Catalogue standard() {
        return new Catalogue(List.of())
                .with(WorkOperations.all())
                .with(TaskOperations.all())
                .with(WorktreeOperations.all())
                .with(QueueOperations.all())
                .with(ReviewOperations.all())
                .with(BlameOperations.all())
                .with(HookOperations.all())
                .with(MutexOperations.all())
                .with(LeaseOperations.all())
                .with(ClaimOperations.all())
                .with(MessageOperations.all())
                .with(FlagOperations.all())
                .with(HeartbeatOperations.all())
                .with(WatchdogOperations.all())
                .with(OverviewOperations.all())
                .with(EventOperations.all())
                .with(StoreOperations.all());
    }

    /** Returns this catalogue with more operations. */
    public Catalogue with(List<Operation<?, ?>> more) {
        return new Catalogue(Stream.concat(operations.stream(), more.stream()).toList());
    }

    /** Offers those of its operations that are tools to an agent. */
    public Toolbox toolbox(GitCoord coord, String agentName) {
        return new CatalogueTools(this, coord, agentName);
    }
}
