package dev.coord.watch;

import dev.coord.NotAppliedException;
import java.time.LocalDate;
import java.util.List;

/**
 * Compacts the log into an archive, a file for each day in UTC. A day is checked as it is written: every event must be
 * readable, with no gap in numbers and no fall in time, or the call fails as {@code damaged}. A finished day gives the same
 * bytes on every run.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Audit {
    /** Writes the finished days that the archive lacks, oldest first, or else writes yesterday again. */
    List<ArchivedDay> compact(Archive archive);

    /**
     * Writes one day. For a day that is not over it writes what there is, and records nothing.
     *
     * @throws NotAppliedException if some of the day's events may have been trimmed; the archive is left alone
     */
    ArchivedDay compact(Archive archive, LocalDate day);
}
