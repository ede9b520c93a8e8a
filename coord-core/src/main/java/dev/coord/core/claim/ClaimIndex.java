package dev.coord.core.claim;

import dev.coord.claim.ClaimId;
import dev.coord.core.engine.Selection;
import dev.coord.core.engine.Table;
import dev.coord.core.engine.Tx;
import dev.coord.core.pattern.PathPattern;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds the claims that could overlap a pattern: those whose literal prefix is above, at or beneath the pattern's. */
final class ClaimIndex {
    /** Cutting a prefix short only widens the search, and keeps keys within every store's limit. */
    private static final int PREFIX_CHARS = 200;

    /** Past this many look-ups, one scan of the whole index is cheaper. */
    private static final int LOOK_UPS = 256;

    private static final Table<Entry> ENTRIES = new Table<>("claim-index", Entry.class);

    /** Those patterns of a claim that have one prefix. */
    record Entry(ClaimId claim, List<String> patterns) {}

    private ClaimIndex() {}

    static void add(Tx tx, ClaimRecord claim) {
        byPrefix(claim)
                .forEach((prefix, patterns) -> tx.put(
                        ENTRIES.at(tx.repository(), prefix, claim.id()), new Entry(claim.id(), List.copyOf(patterns))));
    }

    static void remove(Tx tx, ClaimRecord claim) {
        byPrefix(claim).keySet().forEach(prefix -> tx.delete(ENTRIES.at(tx.repository(), prefix, claim.id())));
    }

    static List<Entry> near(Tx tx, List<PathPattern> patterns) {
        Set<Selection<Entry>> lookUps = new LinkedHashSet<>();
        for (PathPattern pattern : patterns) {
            for (List<String> segments : pattern.prefixes()) {
                List<String> above = ancestry(segments);
                lookUps.add(ENTRIES.startingWith(tx.repository(), above.remove(above.size() - 1)));
                above.forEach(prefix -> lookUps.add(ENTRIES.under(tx.repository(), prefix)));
            }
            if (lookUps.size() > LOOK_UPS) {
                return tx.scan(ENTRIES.under(tx.repository()));
            }
        }
        tx.prefetch(List.of(), lookUps);
        return lookUps.stream()
                .flatMap(selection -> tx.scan(selection).stream())
                .distinct()
                .toList();
    }

    private static Map<String, Set<String>> byPrefix(ClaimRecord claim) {
        Map<String, Set<String>> patterns = new TreeMap<>();
        for (String pattern : claim.patterns()) {
            for (List<String> segments : PathPattern.of(pattern).prefixes()) {
                List<String> above = ancestry(segments);
                patterns.computeIfAbsent(above.get(above.size() - 1), prefix -> new LinkedHashSet<>())
                        .add(pattern);
            }
        }
        return patterns;
    }

    /** Returns "", "a/", "a/b/" and so on. */
    private static List<String> ancestry(List<String> segments) {
        List<String> prefixes = new ArrayList<>(List.of(""));
        for (String segment : segments) {
            String longer = prefixes.get(prefixes.size() - 1) + segment + "/";
            if (longer.length() > PREFIX_CHARS) {
                break;
            }
            prefixes.add(longer);
        }
        return prefixes;
    }
}
