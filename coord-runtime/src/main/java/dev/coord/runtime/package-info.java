/**
 * coord on a Git repository. A harness meets these types first, in about this order:
 *
 * <ol>
 *   <li>{@link dev.coord.runtime.GitCoord} opens a repository, and gives a {@link dev.coord.runtime.GitAgent} for each name.
 *   <li>{@link dev.coord.task.Tasks} is the backlog. Starting a task gives an {@link dev.coord.Outcome} with {@link
 *       dev.coord.work.Work}, or a {@link dev.coord.runtime.TaskRunner} has a command do the work.
 *   <li>The {@link dev.coord.queue.MergeQueue} takes what is submitted, and a {@link dev.coord.queue.Merger} lands it.
 *   <li>A {@link dev.coord.lease.Mutex} or a {@link dev.coord.lease.Lease} guards anything else.
 *   <li>The {@link dev.coord.event.EventLog} tells what has happened.
 *   <li>A {@link dev.coord.runtime.Toolbox} hands all this to a model.
 * </ol>
 */
@NullMarked
package dev.coord.runtime;

import org.jspecify.annotations.NullMarked;
