package dev.coord;

import java.util.regex.Pattern;

/** The full name of a Git commit, in SHA-1 or SHA-256. */
public record CommitId(String value) implements Id {
    private static final Pattern HEX = Pattern.compile("[0-9a-f]{40}|[0-9a-f]{64}");

    public CommitId {
        if (!HEX.matcher(value).matches()) {
            throw NotAppliedException.invalid(
                    Limits.quote(value) + " is not a full commit id.", "Give all 40 or 64 hexadecimal digits.");
        }
    }

    /** Returns the first ten digits, for people. */
    public String abbreviated() {
        return value.substring(0, 10);
    }

    @Override
    public String toString() {
        return value;
    }
}
