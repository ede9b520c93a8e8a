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

    /** Returns these traits with other limits, in UTF-8 bytes. */
    public StoreTraits withLimits(int keyBytes, int valueBytes, int commitBytes) {
        return new StoreTraits(keyBytes, valueBytes, commitBytes, clockSkew, cheapReads, cheapWrites, durable);
    }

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

    /** Returns the result for a commit that is past these limits or is not well-formed Unicode, or else nothing. */
    public Optional<CommitResult.Invalid> check(Commit commit) {
        int longestKey = 0;
        int longestValue = 0;
        long total = 0;
        boolean wellFormed = true;
        for (Set<Key> keys : List.of(commit.expected().keySet(), commit.puts().keySet(), commit.deletes())) {
            for (Key key : keys) {
                byte[] utf8 = key.bytes();
                wellFormed &= isWellFormed(key.text(), utf8);
                longestKey = Math.max(longestKey, utf8.length);
                total += utf8.length;
            }
        }
        for (Collection<String> texts : List.of(commit.puts().values(), commit.events())) {
            for (String text : texts) {
                byte[] utf8 = text.getBytes(UTF_8);
                wellFormed &= isWellFormed(text, utf8);
                longestValue = Math.max(longestValue, utf8.length);
                total += utf8.length;
            }
        }
        if (!wellFormed) {
            return Optional.of(new CommitResult.Invalid("A key or a value holds half of a surrogate pair."));
        }
        if (longestKey > maxKeyBytes) {
            return past("key", longestKey, maxKeyBytes);
        }
        return longestValue > maxValueBytes
                ? past("value", longestValue, maxValueBytes)
                : past("commit", total, maxCommitBytes);
    }

    /** UTF-8 has no form for half of a pair, and encodes it as a question mark. */
    private static boolean isWellFormed(String text, byte[] utf8) {
        return new String(utf8, UTF_8).equals(text);
    }

    private static Optional<CommitResult.Invalid> past(String what, long bytes, int limit) {
        return bytes > limit
                ? Optional.of(new CommitResult.Invalid(
                        "A " + what + " of " + bytes + " bytes is past the store's limit of " + limit + "."))
                : Optional.empty();
    }
}
