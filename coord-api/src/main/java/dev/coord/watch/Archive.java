package dev.coord.watch;

import java.time.LocalDate;
import java.util.Iterator;

/**
 * Where the log's days are kept for good.
 *
 * <p>You may implement this interface: a later release adds only default methods.
 */
public interface Archive {
    /** Returns what tells this archive from others, such as its directory. The store tracks each name's progress. */
    String name();

    /**
     * Stores a day's events, one line of JSON each, in place of any earlier copy, and returns where. The copy is durable
     * by then. If the lines throw, the earlier copy stays.
     */
    String write(LocalDate day, Iterator<String> lines);
}
