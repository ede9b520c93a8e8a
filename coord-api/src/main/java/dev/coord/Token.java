package dev.coord;

/**
 * A fencing token: proof of one grant, and higher than that of any grant before it. Pass it to whatever the grant
 * protects, which can then refuse a token lower than the highest that it has seen.
 */
public record Token(long value) implements Comparable<Token> {
    @Override
    public int compareTo(Token other) {
        return Long.compare(value, other.value);
    }

    @Override
    public String toString() {
        return Long.toString(value);
    }
}
