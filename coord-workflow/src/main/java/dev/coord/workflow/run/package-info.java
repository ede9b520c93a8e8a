/**
 * Runs. A run is one record, its {@link dev.coord.workflow.run.Checkpoint}. Whoever holds the run's lease drives it, and
 * each of its writes is fenced by that lease and made with an event, so that none applies twice.
 *
 * <pre>
 * workflow-run/REPOSITORY/RUN     the checkpoint of a run that has not ended
 * workflow-pin/REPOSITORY/RUN     the files that it was started with
 * workflow-ended/REPOSITORY/RUN   the last checkpoint, for 30 days
 * </pre>
 */
@NullMarked
package dev.coord.workflow.run;

import org.jspecify.annotations.NullMarked;
