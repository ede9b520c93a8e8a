package dev.coord.core.queue;

import dev.coord.queue.EntryId;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the entry for whose content the repository refuses a landing. A refused batch is halved until one entry is
 * refused alone. That one stands aside, since the repository may be refusing everything. It is blamed as for a failed
 * check: only when it is refused again, after another entry has landed.
 */
final class RefusedLandings {
    /** The entries of the last refused batch that have not landed. */
    private final Set<EntryId> batch = new HashSet<>();

    /** Those that were refused alone, with no landing since. */
    private final Set<EntryId> aside = new LinkedHashSet<>();

    /** Those that were refused alone before the last landing. */
    private final Set<EntryId> onTrial = new HashSet<>();

    private long resumes;
    private String lastWords = "";

    /** Keeps up with the queue. A resume means that the cause may be mended, so all are tried again. */
    void follow(Collection<EntryId> eligible, long resumesNow) {
        if (resumesNow != resumes) {
            resumes = resumesNow;
            batch.clear();
            aside.clear();
        }
        Set<EntryId> present = new HashSet<>(eligible);
        List.of(batch, aside, onTrial).forEach(entries -> entries.retainAll(present));
    }

    /** Takes over what a pause recorded, as the merger ends it. */
    void continueFrom(List<EntryId> refused, long resumesNow) {
        aside.addAll(refused);
        resumes = resumesNow;
    }

    /** Notes that a landing of these entries was refused. Returns whether that proves its only entry to be the cause. */
    boolean refused(List<EntryId> entries, String words) {
        lastWords = words;
        batch.clear();
        if (entries.size() > 1) {
            batch.addAll(entries);
            return false;
        }
        aside.addAll(entries);
        return onTrial.removeAll(entries);
    }

    void landed() {
        onTrial.addAll(aside);
        aside.clear();
    }

    /** Returns the most entries that the next landing may hold. */
    int longestLanding() {
        if (!aside.isEmpty() || !onTrial.isEmpty()) {
            return 1;
        }
        return batch.isEmpty() ? Integer.MAX_VALUE : Math.max(1, batch.size() / 2);
    }

    /** Has those that stand aside tried again. */
    void retry() {
        aside.clear();
    }

    /** Returns the entries that wait for another to land. */
    List<EntryId> aside() {
        return List.copyOf(aside);
    }

    /** Returns what the repository said at its last refusal. */
    String lastWords() {
        return lastWords;
    }
}
