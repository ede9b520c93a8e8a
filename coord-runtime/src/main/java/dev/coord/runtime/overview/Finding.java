package dev.coord.runtime.overview;

import org.jspecify.annotations.Nullable;

/**
 * One thing that the doctor looked at.
 *
 * @param remedy what to do about it; absent if all is well
 */
public record Finding(
        Level level, String topic, String message, @Nullable String remedy) {
    /** How bad a finding is. */
    public enum Level {
        OK,
        /** coord works, but not as well or as safely as it could. */
        WARNING,
        /** Work cannot start or land until this is mended. */
        PROBLEM
    }

    /** Returns a finding that all is well. */
    public static Finding ok(String topic, String message) {
        return new Finding(Level.OK, topic, message, null);
    }

    /** Returns a warning. */
    public static Finding warning(String topic, String message, String remedy) {
        return new Finding(Level.WARNING, topic, message, remedy);
    }

    /** Returns a problem. */
    public static Finding problem(String topic, String message, String remedy) {
        return new Finding(Level.PROBLEM, topic, message, remedy);
    }
}
