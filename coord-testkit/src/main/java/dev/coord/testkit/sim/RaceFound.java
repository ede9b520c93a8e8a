package dev.coord.testkit.sim;

/** A simulation failed. The message holds the finding, the timeline of the shrunk run and the way to replay it. */
public final class RaceFound extends AssertionError {
    private final transient Run run;
    private final transient Schedule original;

    RaceFound(Run run, Schedule original) {
        super(
                run + (original.moves() == null ? "\nIt was shrunk from the seed " + original + "." : ""),
                run.finding().map(Finding::cause).orElse(null));
        this.run = run;
        this.original = original;
    }

    /** Returns the smallest failing run that was found. */
    public Run run() {
        return run;
    }

    /** Returns the schedule that failed first. */
    public Schedule original() {
        return original;
    }
}
