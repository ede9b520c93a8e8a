package dev.coord.core.watch;

import dev.coord.watch.IssueTracker;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A tracker that, as GitHub does, opens as many issues as it is asked to. */
public class MemoryTracker implements IssueTracker {
    public final List<String> markers = new ArrayList<>();
    public final List<String> bodies = new ArrayList<>();
    public final Map<String, String> closed = new HashMap<>();

    @Override
    public Optional<Issue> find(String marker, Instant since) {
        return Optional.of(markers.indexOf(marker)).filter(index -> index >= 0).map(this::issue);
    }

    @Override
    public Issue open(String marker, String title, String body, List<String> labels) {
        markers.add(marker);
        bodies.add(body);
        return issue(markers.size() - 1);
    }

    @Override
    public void close(String id, String comment) {
        closed.putIfAbsent(id, comment);
    }

    private Issue issue(int index) {
        return new Issue("" + index, "issues/" + index, !closed.containsKey("" + index));
    }
}
