package dev.coord.core.engine;

import dev.coord.NotAppliedException;
import dev.coord.spi.store.StoredRecord;

/**
 * The record that every commit expects: which format the store is in, and whether it still takes changes.
 *
 * @param sealed whether its content has moved to another store
 */
public record StoreFormat(int version, boolean sealed) {
    /** The format that this release writes, and the newest that it reads. */
    public static final int CURRENT = 1;

    /** Where the record is. */
    public static final Row<StoreFormat> ROW = new Table<>("format", StoreFormat.class).at();

    /** What nearly every store holds. Each request meets it, and knows it without parsing. */
    static final String USUAL = "{\"format\":" + CURRENT + ",\"value\":{\"version\":" + CURRENT + ",\"sealed\":false}}";

    static StoreFormat of(StoredRecord record) {
        return record.value().equals(USUAL) ? new StoreFormat(CURRENT, false) : ROW.decode(record);
    }

    /** Returns a record's value as a copy of the store should have it: the same, but with no seal. */
    public static String unsealed(StoredRecord record) {
        return record.key().equals(ROW.key())
                ? ROW.encode(new StoreFormat(ROW.decode(record).version(), false))
                : record.value();
    }

    /** Throws unless a record's value is JSON in a format that this release reads. */
    public static void requireWellFormed(StoredRecord record) {
        Json.parseStored(record.value(), record.key());
    }

    static void requireReadable(int version) {
        if (version > CURRENT) {
            throw NotAppliedException.damaged(
                    "The store is in format " + version + ", and this release reads formats up to " + CURRENT + ".",
                    "Upgrade coord. The store was not changed.",
                    null);
        }
    }

    void requireWritable() {
        if (sealed) {
            throw NotAppliedException.unavailable(
                    "The store is sealed: its content was exported to another store.",
                    "Point --store at the new one.",
                    null);
        }
    }
}
