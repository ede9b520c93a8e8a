package dev.coord.testkit.check;

import dev.coord.event.Event;
import dev.coord.event.EventKinds;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows the lease events of a log, and objects to any that the grants before it do not allow. */
final class Holders {
    private final Map<String, Event> live = new HashMap<>();

    static boolean isOfALease(Event event) {
        return event.data().containsKey("resourceKind") && event.data().containsKey("token");
    }

    static String resourceOf(Event event) {
        String kind = event.text("resourceKind").orElseThrow().toLowerCase(Locale.ROOT);
        boolean perRepository = Set.of("branch", "task", "merger").contains(kind);
        return kind + " " + event.text("resource").orElseThrow()
                + event.text("repo")
                        .filter(repo -> perRepository)
                        .map(repo -> " in " + repo)
                        .orElse("");
    }

    static long tokenOf(Event event) {
        return Long.parseLong(event.text("token").orElseThrow());
    }

    void accept(Event event) {
        if (!isOfALease(event)) {
            return;
        }
        String resource = resourceOf(event);
        Event holder = live.get(resource);
        boolean isLive = holder != null && event.at().isBefore(expiryOf(holder));
        boolean isHolder = holder != null && tokenOf(holder) == tokenOf(event);
        switch (event.kind()) {
            case EventKinds.LEASE_GRANTED, EventKinds.LEASE_REVIVED -> {
                require(!isLive, event, holder);
                live.put(resource, event);
            }
            case EventKinds.LEASE_RENEWED -> {
                require(isHolder, event, holder);
                live.put(resource, event);
            }
            case EventKinds.LEASE_RELEASED -> {
                require(isHolder, event, holder);
                live.remove(resource);
            }
            case EventKinds.LEASE_EXPIRED -> {
                require(isHolder && !isLive, event, holder);
                live.remove(resource);
            }
            default -> {}
        }
    }

    private static Instant expiryOf(Event event) {
        return Instant.parse(event.text("expiresAt").orElseThrow());
    }

    private static void require(boolean allowed, Event event, @Nullable Event holder) {
        if (!allowed) {
            String held = holder == null
                    ? "nobody holds it"
                    : holder.text("holder").orElse("another") + " holds it with token " + tokenOf(holder) + " until "
                            + expiryOf(holder);
            throw new AssertionError("Event " + event.seq() + " is " + event.kind() + " of " + resourceOf(event)
                    + " with token " + tokenOf(event) + " at " + event.at() + ", while " + held + ".");
        }
    }
}
