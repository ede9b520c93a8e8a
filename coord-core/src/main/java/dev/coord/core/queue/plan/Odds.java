package dev.coord.core.queue.plan;

/**
 * What a target's recent past says about its next entries and its checks. The counts fade, so that they follow change.
 *
 * @param entries entries that landed or failed their checks
 * @param bad those of them that failed
 * @param passes runs that passed
 * @param flakes runs that failed on a commit that also passed
 */
public record Odds(double entries, double bad, double passes, double flakes) {
    /** Nothing is known yet. */
    public static final Odds NONE = new Odds(0, 0, 0, 0);

    private static final double FADE = 0.99;
    private static final double TOLERATED_INJUSTICE = 0.001;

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
        int forFlakes = (int) Math.ceil(Math.log(TOLERATED_INJUSTICE) / Math.log(flakeRate));
        return Math.max(1 + confirmations, Math.max(whileUnproven, forFlakes));
    }

    Odds afterEntry(boolean wasBad) {
        return new Odds(entries * FADE + 1, bad * FADE + (wasBad ? 1 : 0), passes, flakes);
    }

    Odds afterPass() {
        return new Odds(entries, bad, passes * FADE + 1, flakes * FADE);
    }

    Odds afterFlakes(int count) {
        return new Odds(entries, bad, passes, flakes + count);
    }
}
