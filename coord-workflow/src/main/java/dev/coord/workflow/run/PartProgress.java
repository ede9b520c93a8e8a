package dev.coord.workflow.run;

import dev.coord.Token;
import dev.coord.git.process.ProcessTree;
import dev.coord.workflow.Question;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far one {@link Part} has come. It is stored in the {@link Checkpoint}, under the same rule.
 *
 * @param given a digest of the values that it receives, by which a migration knows it again
 * @param failures how many attempts have failed; one that a crash cut short has not
 * @param due when the next attempt may start, or a task's time runs out
 * @param output what it produced, once it is done
 * @param failure why its last attempt failed
 * @param runner the token of the runner that made its last attempt
 * @param askings how many questions it has had
 */
record PartProgress(
        Kind kind,
        boolean once,
        String given,
        Phase phase,
        int failures,
        @Nullable Instant due,
        Map<String, Object> output,
        @Nullable String failure,
        @Nullable Question question,
        @Nullable Token runner,
        int askings) {

    enum Kind {
        COMMAND,
        HANDLER,
        TASK,
        GATE
    }

    enum Phase {
        /** No attempt is under way, and the effect of a {@code once} step is known not to have happened. */
        READY,
        /** An attempt was about to be made. For a {@code once} step this is the intent, and the effect is in doubt. */
        STARTED,
        /** A person has to answer. */
        ASKING,
        DONE,
        FAILED
    }

    PartProgress ready(@Nullable Instant from) {
        return new PartProgress(kind, once, given, Phase.READY, failures, from, output, failure, null, runner, askings);
    }

    PartProgress started(Token by, @Nullable Instant until) {
        return new PartProgress(kind, once, given, Phase.STARTED, failures, until, output, null, null, by, askings);
    }

    /** Returns it in doubt again, with its question withdrawn. */
    PartProgress doubted() {
        return new PartProgress(
                kind, once, given, Phase.STARTED, failures, null, output, failure, null, runner, askings);
    }

    PartProgress asking(Question asked) {
        return new PartProgress(
                kind, once, given, Phase.ASKING, failures, null, output, failure, asked, runner, askings + 1);
    }

    PartProgress done(Map<String, Object> produced) {
        return new PartProgress(kind, once, given, Phase.DONE, failures, null, produced, null, null, runner, askings);
    }

    /** Counts a failed attempt, and leaves the phase for the caller to decide. */
    PartProgress counting(String why) {
        return new PartProgress(kind, once, given, phase, failures + 1, due, output, why, question, runner, askings);
    }

    PartProgress failed() {
        return new PartProgress(
                kind, once, given, Phase.FAILED, failures, null, output, failure, null, runner, askings);
    }

    /** Returns whether a runner has something to do for it. */
    boolean needsRunner() {
        return phase == Phase.READY || phase == Phase.STARTED;
    }

    /** Ends its command, if that still runs on this machine, so that it cannot act after it was judged. */
    void endCommand(String key) {
        if (kind == Kind.COMMAND && phase == Phase.STARTED && runner != null) {
            ProcessTree.endTagged(tag(key, runner));
        }
    }

    /** Names a command's processes. With the token in it, a stale runner that cleans up cannot end its successor's. */
    static String tag(String key, Token runner) {
        return key + "@" + runner;
    }
}
