package dev.coord.runtime.overview;

import dev.coord.claim.ClaimInfo;
import dev.coord.lease.Grant;
import dev.coord.queue.ForecastConflict;
import dev.coord.queue.QueueStatus;
import dev.coord.task.Task;
import dev.coord.task.TaskState;
import dev.coord.watch.Incident;
import dev.coord.watch.LastSweep;
import dev.coord.watch.StreamStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One repository's fleet, at a glance. Its cost follows what is live, never the history.
 *
 * @param at the store's time
 * @param backlog how many unfinished tasks are in each state
 * @param tasks those that are held or submitted
 * @param locks the held mutexes, and the leases that belong to no task
 * @param queue absent outside a repository
 * @param conflicts those that are coming among live branches
 * @param runs the runs of workflows that have not ended
 * @param incidents those that are not closed
 * @param lastSweep absent if no watchdog has ever run
 * @param pairsLeftOut how many pairs of branches the forecast of conflicts did not merge
 */
public record FleetStatus(
        Instant at,
        List<Presence> agents,
        Map<TaskState, Integer> backlog,
        List<Task> tasks,
        List<ClaimInfo> claims,
        List<Grant> locks,
        @Nullable QueueStatus queue,
        List<ForecastConflict> conflicts,
        List<OpenRun> runs,
        List<StreamStatus> streams,
        List<Incident> incidents,
        @Nullable LastSweep lastSweep,
        int pairsLeftOut) {

    /** Makes a status whose forecast left nothing out. */
    public FleetStatus(
            Instant at,
            List<Presence> agents,
            Map<TaskState, Integer> backlog,
            List<Task> tasks,
            List<ClaimInfo> claims,
            List<Grant> locks,
            @Nullable QueueStatus queue,
            List<ForecastConflict> conflicts,
            List<OpenRun> runs,
            List<StreamStatus> streams,
            List<Incident> incidents,
            @Nullable LastSweep lastSweep) {
        this(at, agents, backlog, tasks, claims, locks, queue, conflicts, runs, streams, incidents, lastSweep, 0);
    }
}
