package dev.coord.lease;

import dev.coord.Limits;
import java.util.Locale;

/** What a lease is on. Resources of different kinds never collide, whatever their names. */
public record Resource(Kind kind, String name) {
    /** The kinds of resource. A branch, a presence and a merger belong to one repository; the others to the whole store. */
    public enum Kind {
        NAMED,
        BRANCH,
        MUTEX,
        PRESENCE,
        MERGER,
        /** A role that one of coord's own mechanisms holds, such as the watchdog's. */
        ROLE
    }

    public Resource {
        Limits.name(kind.name().toLowerCase(Locale.ROOT) + " name", name);
    }

    /** Returns anything that agents agree to call by this name. */
    public static Resource named(String name) {
        return new Resource(Kind.NAMED, name);
    }

    /** Returns a branch, by its short name. */
    public static Resource branch(String name) {
        return new Resource(Kind.BRANCH, name);
    }

    /** Returns the resource as a message names it, such as {@code Mutex deploy}. */
    @Override
    public String toString() {
        return switch (kind) {
            case NAMED -> "Resource " + name;
            case BRANCH -> "Branch " + name;
            case MUTEX -> "Mutex " + name;
            case PRESENCE -> "The presence " + name;
            case MERGER -> "The merger's role on " + name;
            case ROLE -> "The role " + name;
        };
    }
}
