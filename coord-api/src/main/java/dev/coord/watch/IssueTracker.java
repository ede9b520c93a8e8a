package dev.coord.watch;

import dev.coord.NotAppliedException;
import dev.coord.OutcomeUnknownException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A place where an alert stays until it is closed. An implementation is safe for many threads.
 *
 * <p>No write is ever sent twice. A write whose reply is lost throws {@link OutcomeUnknownException}, and one that
 * certainly did nothing throws {@link NotAppliedException}. To open an issue exactly once, store a marker first, and
 * {@link #find} it before every {@link #open}.
 *
 * <p>You may implement this interface: a later release adds only default methods.
 */
public interface IssueTracker {
    /**
     * An issue that was opened with a marker.
     *
     * @param id its name in the tracker, such as its number
     * @param url where a person reads it
     */
    record Issue(String id, String url, boolean isOpen) {}

    /** Returns the oldest issue with this marker, open or closed. It may have to read every issue of the tracker. */
    default Optional<Issue> find(String marker) {
        return find(marker, Instant.EPOCH);
    }

    /**
     * Returns the oldest issue with this marker, open or closed.
     *
     * @param since a time before which it cannot have been opened, which spares reading older issues; it may be wrong by
     *     up to an hour
     */
    Optional<Issue> find(String marker, Instant since);

    /**
     * Opens an issue, whether or not one has the marker. A title or body that is too long for the tracker is cut, since
     * an alert must get through.
     *
     * @param marker any one line of at most 255 bytes, which no other issue will be given
     */
    Issue open(String marker, String title, String body, List<String> labels);

    /** Adds a last comment to an issue and closes it. It reads first, so a repeat after any fault comments only once. */
    void close(String id, String comment);
}
