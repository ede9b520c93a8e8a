package dev.coord.spi.repository;

import dev.coord.CommitId;
import dev.coord.NotAppliedException;
import dev.coord.RefusedException;
import java.util.List;
import java.util.Optional;

/**
 * A branch that the queue guards, with its fence: a second ref that changes with every move, so that a merger that has
 * lost its lease can be stopped at the repository itself. It is safe for many threads.
 *
 * <p>Where the repository has answered and said no, as a hook or a protection rule does, a method throws a {@link
 * RefusedException}. The merger then looks for the entry that is the cause, and pauses if it finds none.
 */
public interface TargetBranch {
    /** What became of an intent. */
    enum Settlement {
        /** The move is on the target. */
        LANDED,
        /** The move is not on the target, and can no longer happen. */
        NOT_LANDED,
        /** The move may still happen, as where it cannot carry the fence. The intent stays open. */
        PENDING
    }

    /**
     * Reads the tip where the target lives, and fetches it if need be.
     *
     * @throws NotAppliedException with {@code not-found} if there is no such branch
     */
    CommitId tip();

    /** Returns the tip as this machine last saw it, without the network if it can. */
    CommitId lastSeenTip();

    /** Returns the name by which a user's Git knows the target, such as {@code origin/main}. */
    String revision();

    /** Keeps a submitted commit alive, and within reach of every machine that may be the merger. */
    void pin(CommitId commit);

    /** Drops the pin of one commit, whose submission was refused. By default the pin stays. */
    default void dropPin(CommitId commit) {}

    /** Brings a pinned commit to this machine, if it is not here and can be found. */
    void obtain(CommitId commit);

    /** Drops the pins of commits that have landed, and of their ancestors. */
    void unpin(List<CommitId> landed);

    /** Shows exactly these candidates to outside systems. */
    void publish(List<CommitId> candidates);

    /** Returns the fence's value. A value never recurs. */
    String fence();

    /**
     * Returns what stands in the way of a landing, if anything does. It is asked just before each intent is recorded,
     * and again until the way is clear. It may make ready for the landing, but never moves the target.
     */
    Optional<String> obstacle(Landing landing);

    /**
     * Swaps the target and the fence together, if neither has changed. Whether it returns or throws, only {@link
     * #settle} says what happened.
     */
    void move(Landing landing);

    /**
     * Makes sure that no merger can still make this move, undoes what half of one left behind, and reads the target. It
     * may be called any number of times, by any merger, and never harms a later landing.
     */
    Settlement settle(Landing landing);

    /** Returns the commit as which a move has landed: its own, unless a host made another with the same tree. */
    default CommitId landedAs(Landing landing) {
        return landing.move().to();
    }
}
