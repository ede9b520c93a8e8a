package dev.coord.testkit.sim;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a run failed.
 *
 * @param cause what an actor or a check threw, if that is how it failed
 */
public record Finding(Kind kind, String message, @Nullable Throwable cause) {
    /** The ways in which a run fails. */
    public enum Kind {
        /** An assertion or a check failed. */
        VIOLATION,
        /** An actor threw something else. */
        EXCEPTION,
        /** Every unfinished actor waits, and nothing happens but renewals. */
        DEADLOCK,
        /** An actor is still at work at the limit of steps. */
        NEVER_FINISHES,
        /** A thread blocks or spins where the simulator cannot switch, as on a monitor that a waiting actor holds. */
        OUT_OF_REACH
    }

    static Finding thrownBy(String who, Throwable thrown) {
        return thrown instanceof AssertionError
                ? new Finding(
                        Kind.VIOLATION, String.valueOf(thrown.getMessage()).strip(), thrown)
                : new Finding(Kind.EXCEPTION, who + " threw " + thrown, thrown);
    }

    static Finding stuck(boolean deadlock, String when, List<Fiber> unfinished) {
        String who = unfinished.stream().map(Finding::whereIs).collect(Collectors.joining());
        return deadlock
                ? new Finding(Kind.DEADLOCK, "Deadlock: every unfinished actor still waits " + when + "." + who, null)
                : new Finding(Kind.NEVER_FINISHES, "Not every actor has finished " + when + "." + who, null);
    }

    static Finding outOfReach(Fiber fiber) {
        return new Finding(
                Kind.OUT_OF_REACH,
                "A thread blocks or spins outside the simulator. Wait only through coord, the actor or the platform, and"
                        + " hold no lock of the JVM across such a call." + whereIs(fiber),
                null);
    }

    /** Returns whether a smaller schedule that ends so still shows this bug, and not another. */
    boolean isLike(Finding other) {
        return kind == other.kind && origin(cause).equals(origin(other.cause));
    }

    private static String origin(@Nullable Throwable thrown) {
        return thrown == null
                ? ""
                : thrown.getClass().getName()
                        + Stream.of(thrown.getStackTrace())
                                .filter(frame -> !isIn(frame, "java.", "jdk.", "org.assertj.", "org.junit."))
                                .findFirst();
    }

    /** Names the innermost line of the user's own code, and what it called. */
    private static String whereIs(Fiber fiber) {
        String called = "";
        for (StackTraceElement frame : fiber.thread.getStackTrace()) {
            boolean ours = isIn(frame, "java.", "jdk.", "com.fasterxml.", "dev.coord.")
                    && !String.valueOf(frame.getFileName()).endsWith("Test.java");
            if (!ours) {
                return "\n  " + fiber.name + " is at " + frame.getFileName() + ":" + frame.getLineNumber() + called;
            }
            called = ", in " + frame.getMethodName();
        }
        return "\n  " + fiber.name;
    }

    private static boolean isIn(StackTraceElement frame, String... packages) {
        return Stream.of(packages).anyMatch(frame.getClassName()::startsWith);
    }
}
