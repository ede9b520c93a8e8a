package dev.coord.claim;

import dev.coord.Limits;
import dev.coord.lease.Lease;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * The paths to claim, and how.
 *
 * <p>Patterns are relative to the repository's root, and case-sensitive. {@code *} and {@code ?} stay in one segment,
 * {@code **} spans any number of segments, <code>{a,b}</code> is a choice, and every other character is literal. A
 * trailing {@code /} means all beneath, and {@code .} is everything.
 *
 * @param components names of configured groups of patterns, claimed as well
 */
public record ClaimRequest(List<String> patterns, List<String> components, boolean isExclusive, Duration ttl) {
    public ClaimRequest {
        patterns = List.copyOf(patterns);
        components = List.copyOf(components);
        Limits.ttl(ttl);
    }

    /** Returns an advisory request for {@link Lease#DEFAULT_TTL}. */
    public static ClaimRequest paths(String... patterns) {
        return paths(List.of(patterns));
    }

    /** Returns an advisory request for {@link Lease#DEFAULT_TTL}. */
    public static ClaimRequest paths(List<String> patterns) {
        return new ClaimRequest(patterns, List.of(), false, Lease.DEFAULT_TTL);
    }

    /** Returns this request with a configured component's patterns as well. */
    public ClaimRequest component(String name) {
        return new ClaimRequest(
                patterns, Stream.concat(components.stream(), Stream.of(name)).toList(), isExclusive, ttl);
    }

    /** Returns this request for paths that no other holder may claim or submit changes to. */
    public ClaimRequest exclusive() {
        return new ClaimRequest(patterns, components, true, ttl);
    }

    /** Returns this request with another TTL. */
    public ClaimRequest ttl(Duration newTtl) {
        return new ClaimRequest(patterns, components, isExclusive, newTtl);
    }
}
