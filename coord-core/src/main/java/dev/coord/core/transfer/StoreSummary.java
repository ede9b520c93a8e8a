package dev.coord.core.transfer;

/**
 * How much a store or an export holds.
 *
 * @param events how many are kept
 * @param lastSeq the number of the newest
 */
public record StoreSummary(long revision, long records, long events, long lastSeq) {}
