package dev.coord.git.hook;

import java.time.Instant;
import java.util.Optional;

/**
 * A move of a target that a hook let through because somebody gave a reason. Git may still have failed to make it.
 *
 * @param user the system's user who ran the hook
 * @param from a commit, or zeros for none
 * @param to a commit, or zeros for a deletion
 */
public record OverriddenMove(Instant at, String user, String target, String from, String to, String reason) {
    /** Reads a line as the hooks write it. One that was cut short gives nothing. */
    static Optional<OverriddenMove> parse(String line) {
        String[] fields = line.split("\t", 6);
        return fields.length == 6 && fields[0].matches("\\d{1,12}")
                ? Optional.of(new OverriddenMove(
                        Instant.ofEpochSecond(Long.parseLong(fields[0])),
                        fields[1],
                        fields[2],
                        fields[3],
                        fields[4],
                        fields[5]))
                : Optional.empty();
    }
}
