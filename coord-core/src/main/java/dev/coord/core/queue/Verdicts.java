package dev.coord.core.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.queue.Verdict;
import dev.coord.spi.repository.CheckResult;

/** Verdicts in words. */
final class Verdicts {
    private static final int SUMMARY_CHARS = 6000;

    private Verdicts() {}

    static String word(Verdict verdict) {
        if (verdict.isPass()) {
            return "passed";
        }
        if (verdict instanceof Verdict.Failed) {
            return "failed";
        }
        return verdict instanceof Verdict.TimedOut ? "timed-out" : "could-not-run";
    }

    /** A lambda may return a summary of any length; the log has the rest. */
    static String describe(CheckResult result) {

        return ("The check " + result.check() + " " + word(result.verdict()).replace('-', ' ') + ". "
                        + shortened(result.verdict().summary()))
                .strip();
    }

    /** Returns text of any length and with any surrogates in a form that the store takes. */
    static String shortened(String text) {
        String cut = text.length() > SUMMARY_CHARS ? text.substring(0, SUMMARY_CHARS) + "..." : text;
        return new String(cut.getBytes(UTF_8), UTF_8);
    }
}
