package dev.coord.workflow.definition;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a step does. */
public sealed interface Action {
    /** Runs a program. */
    record Command(List<String> words) implements Action {}

    /** Calls Java code. */
    record Handler(String name) implements Action {}

    /** Adds a task for an agent, and waits until it is done. */
    record Task(String title, LocatedText agent) implements Action {}

    /** Asks a person: one of {@code by}, or anybody if that is empty. */
    record Gate(String question, List<String> by) implements Action {}

    /** Runs its members side by side, and with {@code each}, once for every item of a list. */
    record Parallel(List<Step> members, @Nullable Each each, int limit) implements Action {}

    /** Ends the run. */
    record Stop(boolean succeeded) implements Action {}

    /** The name under which a member sees one item of a list field. */
    record Each(LocatedText item, LocatedText list) {}
}
