package dev.coord.spi.store;

/**
 * A key with its value.
 *
 * @param createdRevision the revision that put the key when it was absent
 * @param version the revision that last put it
 */
public record StoredRecord(Key key, String value, long createdRevision, long version) {}
