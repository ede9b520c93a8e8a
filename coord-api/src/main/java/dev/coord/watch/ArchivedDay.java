package dev.coord.watch;

import java.time.LocalDate;

/**
 * One day of the log, in UTC, as it was written to an archive.
 *
 * @param complete false if the day was not over
 */
public record ArchivedDay(LocalDate day, String file, long events, boolean complete) {}
