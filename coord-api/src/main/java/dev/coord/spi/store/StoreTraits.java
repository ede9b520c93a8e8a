package dev.coord.spi.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a store can do.
 *
 * @param maxKeyBytes the longest key, in UTF-8
 * @param maxValueBytes the longest value or event, in UTF-8
 * @param maxCommitBytes the most that one commit's keys, values and events may add up to
 * @param clockSkew how far apart two clients' readings of the time may be; a grant outlives its expiry by this much
 * @param cheapReads whether a read costs much less than a commit; if not, core tries a commit on what it saw last
 * @param cheapWrites whether the store can bear frequent commits, such as heartbeats
 * @param durable whether the data outlives the process
 */
public record StoreTraits(
        int maxKeyBytes,
        int maxValueBytes,
        int maxCommitBytes,
        Duration clockSkew,
        boolean cheapReads,
        boolean cheapWrites,
        boolean durable) {
    /** A durable store with one clock, and limits that every mechanism stays within. */
    public static final StoreTraits DEFAULT = new StoreTraits(2048, 1 << 20, 8 << 20, Duration.ZERO, true, true, true);

    /** Returns these traits with another skew. */
    public StoreTraits withClockSkew(Duration skew) {
        return new StoreTraits(maxKeyBytes, maxValueBytes, maxCommitBytes, skew, cheapReads, cheapWrites, durable);
    }

    /** Returns these traits for a store where a read is a round trip. */
    public StoreTraits withCostlyReads() {
        return new StoreTraits(maxKeyBytes, maxValueBytes, maxCommitBytes, clockSkew, false, cheapWrites, durable);
    }

    /** Returns these traits for a store that cannot bear frequent commits. */
    public StoreTraits withCostlyWrites() {
        return new StoreTraits(maxKeyBytes, maxValueBytes, maxCommitBytes, clockSkew, cheapReads, false, durable);
    }

    /** Returns these traits for a store whose data ends with the process. */
    public StoreTraits withoutDurability() {
        return new StoreTraits(maxKeyBytes, maxValueBytes, maxCommitBytes, clockSkew, cheapReads, cheapWrites, false);
    }

    /** Returns the result for a commit that is past these limits, or nothing if it is within them. */
    public Optional<CommitResult.Invalid> check(Commit commit) {
        int longestKey = 0;
        int longestValue = 0;
        long total = 0;
        for (Set<Key> keys : List.of(commit.expected().keySet(), commit.puts().keySet(), commit.deletes())) {
            for (Key key : keys) {
                int bytes = key.bytes().length;
                longestKey = Math.max(longestKey, bytes);
                total += bytes;
            }
        }
        for (Collection<String> texts : List.of(commit.puts().values(), commit.events())) {
            for (String text : texts) {
                int bytes = text.getBytes(UTF_8).length;
                longestValue = Math.max(longestValue, bytes);
                total += bytes;
            }
        }
        if (longestKey > maxKeyBytes) {
            return past("key", longestKey, maxKeyBytes);
        }
        return longestValue > maxValueBytes
                ? past("value", longestValue, maxValueBytes)
                : past("commit", total, maxCommitBytes);
    }

    private static Optional<CommitResult.Invalid> past(String what, long bytes, int limit) {
        return bytes > limit
                ? Optional.of(new CommitResult.Invalid(
                        "A " + what + " of " + bytes + " bytes is past the store's limit of " + limit + "."))
                : Optional.empty();
    }
}
