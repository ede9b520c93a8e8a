package dev.coord.runtime.text;

import dev.coord.Remedy;
import org.jspecify.annotations.Nullable;

/** Words a remedy for somebody at a shell. */
public final class Hints {
    private Hints() {}

    /** Returns the hint, or if there is a remedy the advice with its command. */
    public static String asCommand(String hint, @Nullable Remedy remedy) {
        return remedy == null ? hint : asCommand(remedy);
    }

    /** Returns the advice with its command. */
    public static String asCommand(Remedy remedy) {
        StringBuilder text = new StringBuilder(remedy.advice() + " with: coord " + remedy.operation());
        if (remedy.subject() != null) {
            text.append(' ').append(ShellWords.quote(remedy.subject()));
        }
        remedy.options()
                .forEach((name, value) ->
                        text.append(" --" + name + (value.equals("true") ? "" : " " + ShellWords.quote(value))));
        return text.toString();
    }
}
