package dev.coord.core.queue.plan;

/**
 * What a target's recent past says about its next entries and its checks. The counts fade, so that they follow change.
 *
 * @param entries entries that landed or failed their checks
 * @param bad those of them that failed
 * @param passes runs that passed
 * @param flakes runs that failed on a commit that also passed
 */
public record FailureOdds(double entries, double bad, double passes, double flakes) {
    /** Nothing is known yet. */
    public static final FailureOdds NONE = new FailureOdds(0, 0, 0, 0);

    private static final double FADE = 0.99;
    private static final double HIGHEST_CHANCE_OF_WRONG_BLAME = 0.001;

    /** Returns the chance that the next entry is bad, which starts at one in ten. */
    public double badRate() {
        return (bad + 0.5) / (entries + 5);
    }

    /**
     * Returns how many failures in a row are too many to be chance. Checks are doubted until they have passed a few
     * times, and the flakes that were seen count double, since only a run that is repeated can show one.
     */
    public int failuresToBlame(int confirmations) {
        int whileUnproven = passes < 3 ? 4 : (passes < 20 ? 3 : 2);
        double flakeRate = Math.min(0.5, 2 * flakes / (passes + flakes + 1));
        int forFlakes = (int) Math.ceil(Math.log(HIGHEST_CHANCE_OF_WRONG_BLAME) / Math.log(flakeRate));
        return Math.max(1 + confirmations, Math.max(whileUnproven, forFlakes));
    }

    FailureOdds afterEntry(boolean wasBad) {
        return new FailureOdds(entries * FADE + 1, bad * FADE + (wasBad ? 1 : 0), passes, flakes);
    }

    FailureOdds afterPass() {
        return new FailureOdds(entries, bad, passes * FADE + 1, flakes * FADE);
    }

    FailureOdds afterFlakes(int count) {
        return new FailureOdds(entries, bad, passes, flakes + count);
    }
}
