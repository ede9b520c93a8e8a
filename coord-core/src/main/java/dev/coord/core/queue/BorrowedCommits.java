package dev.coord.core.queue;

import dev.coord.CommitId;
import dev.coord.core.task.TaskRules;
import dev.coord.queue.Rejection;
import dev.coord.spi.repository.Stacked;
import dev.coord.task.TaskId;
import dev.coord.task.TaskState;

/**
 * Ends the wait of entries that contain another's commit.
 *
 * @param tipMayHaveMoved told when the target was found to have such a commit
 */
record BorrowedCommits(MergerContext context, Lander lander, Runnable tipMayHaveMoved) {
    /** Frees or rejects one entry that waits for another's commit, if its wait is over. Returns whether it did. */
    boolean resolveOne(QueueState state, CommitId plannedTip) {
        for (EntryRecord entry : state.open()) {
            for (EntryRecord.Borrowed borrowed : entry.borrowed()) {
                if (state.open().stream().anyMatch(borrowed::isFrom)) {
                    continue;
                }
                TaskId owner = borrowed.task();
                boolean mayStillCome = owner != null
                        && context.session()
                                .read(tx -> TaskRules.state(tx, owner))
                                .filter(task -> task != TaskState.DONE && task != TaskState.CANCELLED)
                                .isPresent();
                context.branch().obtain(entry.commit());
                CommitId tip = mayStillCome ? plannedTip : context.branch().tip();
                if (context.repository().contains(tip, borrowed.commit())) {
                    tipMayHaveMoved.run();
                    return lander.commit((rules, tx) -> rules.repaid(tx, entry.id(), borrowed.commit()));
                }
                if (!mayStillCome) {
                    Rejections words = context.queues().rejections(context.target());
                    CommitId squashed = context.repository().contains(entry.commit(), borrowed.commit())
                            ? context.repository().lineage(entry.commit(), tip).squashed()
                            : null;
                    Rejection rejection = squashed == null
                            ? words.abandoned(entry, borrowed)
                            : words.unmergeable(entry, new Stacked.AlreadySquashed(squashed));
                    lander.reject(entry, rejection, "");
                    return true;
                }
            }
        }
        return false;
    }
}
