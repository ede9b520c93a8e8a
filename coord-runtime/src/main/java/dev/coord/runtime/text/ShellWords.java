package dev.coord.runtime.text;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Splits a command as a POSIX shell would, with quotes and backslashes. Nothing is expanded, and no shell runs it. */
public final class ShellWords {
    private static final Set<String> OPERATORS = Set.of("&&", "||", "|", ";", "&", ">", ">>", "<", "2>&1");

    private ShellWords() {}

    /** Returns the words. An operator such as {@code &&} is refused, since passing it on would skip half the command. */
    public static List<String> split(String command) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        int start = -1;
        char quote = 0;
        String text = command + " ";
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\\' && quote != '\'' && text.charAt(i + 1) == '\n') {
                i++;
            } else if (quote == 0 && Character.isWhitespace(c)) {
                if (start >= 0) {
                    refuseOperator(command, text.substring(start, i));
                    words.add(word.toString());
                }
                word.setLength(0);
                start = -1;
            } else {
                start = start < 0 ? i : start;
                if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
                    quote = quote == 0 ? c : 0;
                } else if (c == '\\'
                        && i + 1 < command.length()
                        && (quote == 0 || (quote == '"' && "\"\\$`".indexOf(text.charAt(i + 1)) >= 0))) {
                    word.append(text.charAt(++i));
                } else {
                    word.append(c);
                }
            }
        }
        if (quote != 0) {
            throw NotAppliedException.invalid(
                    "The command " + Limits.quote(command) + " has an unclosed quote.", "Close it.");
        }
        return words;
    }

    /** Returns a word as a shell, or {@link #split}, reads it back. */
    public static String quote(String word) {
        return word.matches("[\\w./:=@%+,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private static void refuseOperator(String command, String typed) {
        if (OPERATORS.contains(typed)) {
            throw NotAppliedException.invalid(
                    "The command " + Limits.quote(command) + " uses " + typed + ", and no shell runs it.",
                    "Put it in a script, or write: sh -c '...'");
        }
    }
}
