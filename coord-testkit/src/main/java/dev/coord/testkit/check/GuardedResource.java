package dev.coord.testkit.check;

import dev.coord.Token;
import java.util.HashSet;
import java.util.Set;

/**
 * Stands for whatever a lease protects outside the store, such as a deployment. It is safe for many threads.
 *
 * <p>{@link #write} is a resource that knows nothing of tokens, and fails the test when a stale holder reaches it.
 * {@link #writeIfCurrent} is one that checks them, as a safe one must.
 */
public final class GuardedResource {
    private final String name;
    private final Set<Object> effects = new HashSet<>();
    private Token highest = new Token(Long.MIN_VALUE);

    /** Creates a resource that messages call by this name. */
    public GuardedResource(String name) {
        this.name = name;
    }

    /**
     * Writes under a grant.
     *
     * @throws AssertionError if a later holder has already written
     */
    public synchronized void write(Token token) {
        if (!writeIfCurrent(token)) {
            throw new AssertionError(name + " was written with token " + token + " after token " + highest + ".");
        }
    }

    /** Writes under a grant unless a later holder has already written, and returns whether it did. */
    public synchronized boolean writeIfCurrent(Token token) {
        if (token.compareTo(highest) < 0) {
            return false;
        }
        highest = token;
        return true;
    }

    /**
     * Has an effect that must not be repeated.
     *
     * @throws AssertionError if it has had an equal one
     */
    public synchronized void once(Object effect) {
        if (!effects.add(effect)) {
            throw new AssertionError(name + ": " + effect + " happened twice.");
        }
    }

    /** Returns whether it has had this effect. */
    public synchronized boolean hasHad(Object effect) {
        return effects.contains(effect);
    }
}
