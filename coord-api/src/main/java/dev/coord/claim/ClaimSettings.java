package dev.coord.claim;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Named groups of patterns.
 *
 * @param components parts of the repository that can be claimed by name
 * @param concepts topics that span paths; two holders within one are told of each other, and never blocked
 */
public record ClaimSettings(Map<String, List<String>> components, Map<String, List<String>> concepts) {
    /** No components and no concepts. */
    public static final ClaimSettings DEFAULT = new ClaimSettings(Map.of(), Map.of());

    public ClaimSettings {
        components = Collections.unmodifiableMap(new TreeMap<>(components));
        concepts = Collections.unmodifiableMap(new TreeMap<>(concepts));
    }

    /** Returns these settings with one more component. */
    public ClaimSettings withComponent(String name, List<String> patterns) {
        return new ClaimSettings(with(components, name, patterns), concepts);
    }

    /** Returns these settings with one more concept. */
    public ClaimSettings withConcept(String name, List<String> patterns) {
        return new ClaimSettings(components, with(concepts, name, patterns));
    }

    private static Map<String, List<String>> with(
            Map<String, List<String>> groups, String name, List<String> patterns) {
        Map<String, List<String>> more = new TreeMap<>(groups);
        more.put(name, List.copyOf(patterns));
        return more;
    }
}
