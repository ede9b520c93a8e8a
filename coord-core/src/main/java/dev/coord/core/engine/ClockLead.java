package dev.coord.core.engine;

import dev.coord.Durations;
import dev.coord.ErrorCode;
import dev.coord.Refusal;
import dev.coord.Remedy;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;

/** What to tell people when the store's time is well ahead of the clock, so that nothing may expire. */
public record ClockLead(Duration lead) {
    /** What ends the wait. */
    public static final Remedy REMEDY = Remedy.of(
            "Set the clocks right. Then wait, release the grant by its token, or end all grants", "store recover");

    private static final Set<ErrorCode> ENDED_BY_AN_EXPIRY =
            EnumSet.of(ErrorCode.HELD, ErrorCode.OVERLAP, ErrorCode.NOTHING_READY);

    /** Returns the cause and its effect. */
    public String describe() {
        return "The store's time is " + Durations.roughly(lead) + " ahead of this machine's clock. If a clock was fast"
                + " and has been set back, no lease expires until it has caught up.";
    }

    /** Adds the cause to a refusal that would otherwise end by itself. */
    Refusal explain(Refusal refusal) {
        return ENDED_BY_AN_EXPIRY.contains(refusal.code())
                ? new Refusal(
                                refusal.code(),
                                refusal.message() + " " + describe(),
                                REMEDY.hint(),
                                refusal.details(),
                                REMEDY)
                        .with("clockLeadMillis", lead.toMillis())
                : refusal;
    }
}
