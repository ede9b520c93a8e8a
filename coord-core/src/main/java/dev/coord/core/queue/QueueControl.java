package dev.coord.core.queue;

import dev.coord.CommitId;
import dev.coord.queue.EntryId;
import dev.coord.spi.repository.Landing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What decides whether a target may move.
 *
 * @param resumes how often the queue has been resumed
 * @param finished how many of its entries have ended
 */
record QueueControl(@Nullable Pause pause, @Nullable Intent intent, long resumes, long finished) {
    static final QueueControl NONE = new QueueControl(null, null, 0, 0);

    /**
     * @param untilResumed whether a person must end it; if not, the merger does when the cause is gone
     * @param refused the entries whose landings were refused, if that is the cause; a further entry then ends it too
     */
    record Pause(
            String reason, boolean untilResumed, @Nullable List<EntryId> refused) {
        Pause(String reason, boolean untilResumed) {
            this(reason, untilResumed, null);
        }
    }

    /**
     * A landing that is decided, and whose outcome is not recorded yet.
     *
     * @param landedAs each entry's commit on the target
     */
    record Intent(Landing landing, List<EntryId> entries, List<CommitId> landedAs) {}

    boolean isStopped() {
        return pause != null && pause.untilResumed();
    }

    @Nullable
    String pausedFor() {
        return pause == null ? null : pause.reason();
    }

    boolean isLanding(EntryId entry) {
        return intent != null && intent.entries().contains(entry);
    }

    QueueControl withPause(@Nullable Pause changed) {
        return new QueueControl(changed, intent, resumes, finished);
    }

    QueueControl withIntent(@Nullable Intent changed) {
        return new QueueControl(pause, changed, resumes, finished);
    }

    QueueControl resumed() {
        return new QueueControl(null, intent, resumes + 1, finished);
    }

    QueueControl withOneMoreFinished() {
        return new QueueControl(pause, intent, resumes, finished + 1);
    }
}
