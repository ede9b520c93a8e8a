package dev.coord.flag;

import java.time.Instant;

/**
 * A flag as it stands.
 *
 * @param version 1 when the flag is first set, and one more with each later set
 * @param agent who set it last
 */
public record Flag(String key, String value, long version, String agent, Instant setAt) {}
