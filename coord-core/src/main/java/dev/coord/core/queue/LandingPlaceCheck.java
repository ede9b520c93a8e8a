package dev.coord.core.queue;

import dev.coord.CommitId;
import java.util.Optional;

/** Judges whether a merger would land where the target's own settings say, since it may have started with others. */
@FunctionalInterface
public interface LandingPlaceCheck {
    /** Whoever chose the target and the remote has the last word. */
    LandingPlaceCheck AS_GIVEN = (target, tip) -> Optional.empty();

    /** Returns why nothing may land on this target at this tip, and what to do about it. */
    Optional<String> objection(String target, CommitId tip);
}
