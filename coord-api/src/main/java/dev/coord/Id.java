package dev.coord;

/**
 * A typed name. In JSON it is a plain string, and an implementation is a record of that one string.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Id {
    /** Returns the name as it was typed. */
    String value();
}
