package dev.coord.cli;

import java.io.PrintStream;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Standard output and error. What users wrote stays text: a control character is spelled out, never passed on. */
final class Terminal {
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069&&[^\\n\\t]]");
    private static final String CLEAR_LINE = "\r\033[K";
    private static final int PROGRESS_WIDTH = 72;

    private final PrintStream out;
    private final PrintStream err;
    private final boolean live;
    private final boolean colour;
    private boolean progressShown;

    /** @param watched whether standard error is a terminal */
    Terminal(PrintStream out, PrintStream err, boolean watched, Map<String, String> environment) {
        this.out = out;
        this.err = err;
        this.live = watched && !"dumb".equals(environment.get("TERM"));
        this.colour = live && environment.getOrDefault("NO_COLOR", "").isEmpty();
    }

    /** Prints a line, and returns whether anybody still reads. The spelling of a control character is JSON's too. */
    synchronized boolean print(String text) {
        progress("");
        out.print(spelled(text) + "\n");
        return !out.checkError();
    }

    synchronized void note(String text) {
        progress("");
        err.print(spelled(text) + "\n");
    }

    synchronized void error(String message, String hint) {
        progress("");
        err.print(
                (colour ? "\033[31m" + spelled(message) + "\033[0m" : spelled(message)) + "\n" + spelled(hint) + "\n");
    }

    synchronized void trace(Throwable fault) {
        fault.printStackTrace(err);
    }

    /** Shows a status line in place of the last; the empty one clears it. */
    synchronized void progress(String status) {
        if (live && (progressShown || !status.isEmpty())) {
            String line = spelled(status).lines().findFirst().orElse("");
            err.print(CLEAR_LINE + line.substring(0, Math.min(line.length(), PROGRESS_WIDTH)));
            progressShown = !status.isEmpty();
        }
    }

    private static String spelled(String text) {
        return CONTROLS.matcher(text)
                .replaceAll(control -> String.format(
                        Locale.ROOT, "\\\\u%04x", (int) control.group().charAt(0)));
    }
}
