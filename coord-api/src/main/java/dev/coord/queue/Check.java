package dev.coord.queue;

import dev.coord.NotAppliedException;
import java.util.List;

/**
 * Judges a candidate: the target with one or more entries merged in.
 *
 * <p>A check runs on a thread of its own, and at the same time as itself when there are several slots. It is
 * interrupted when it runs out of time or its candidate can no longer land. An {@link AssertionError} is a failure;
 * anything else that it throws means that it could not run.
 *
 * <p>You may implement this interface: a later release adds only default methods.
 */
@FunctionalInterface
public interface Check {
    /** Returns the verdict on the candidate that is checked out in {@link CheckContext#directory()}. */
    Verdict run(CheckContext candidate) throws Exception;

    /** Returns a check that passes when this command exits with 0. No shell reads the words. */
    static NamedCheck command(String... words) {
        return command(List.of(words));
    }

    /** Returns a check that passes when this command exits with 0. It is named after its program. */
    static NamedCheck command(List<String> words) {
        if (words.isEmpty() || words.get(0).isBlank()) {
            throw NotAppliedException.invalid("A check's command is empty.", "Name a program to run.");
        }
        String program = words.get(0);
        String name = program.substring(program.lastIndexOf('/') + 1);
        List<String> command = List.copyOf(words);
        return named(name.isBlank() ? program : name, candidate -> candidate.exec(command));
    }

    /** Gives a check the name by which summaries, logs and events know it. */
    static NamedCheck named(String name, Check check) {
        return check instanceof NamedCheck named
                ? new NamedCheck(name, named.body(), named.timeout(), named.scopes())
                : new NamedCheck(name, check, NamedCheck.DEFAULT_TIMEOUT, List.of());
    }
}
