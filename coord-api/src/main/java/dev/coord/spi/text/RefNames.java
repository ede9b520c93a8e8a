package dev.coord.spi.text;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import java.util.regex.Pattern;

/** The names that Git takes for a branch, as {@code git check-ref-format --branch} defines them. */
public final class RefNames {
    private static final Pattern FORBIDDEN = Pattern.compile(
            "[\\x00-\\x20\\x7f~^:?*\\[\\\\]|\\.\\.|@\\{|//|^[-/.]|/\\.|\\.lock(/|\\z)|[/.]\\z|^(@|HEAD)?\\z");

    private RefNames() {}

    /** Returns whether Git takes this as the short name of a branch. */
    public static boolean isBranch(String name) {
        return !FORBIDDEN.matcher(name).find();
    }

    /** Returns {@code name} if Git takes it as the short name of a branch. */
    public static String requireBranch(String name) {
        if (!isBranch(Limits.name("branch name", name))) {
            throw NotAppliedException.invalid(
                    Limits.quote(name) + " is not a valid branch name.",
                    "Use letters, digits, '-', '_' and '/', and start with a letter.");
        }
        return name;
    }
}
