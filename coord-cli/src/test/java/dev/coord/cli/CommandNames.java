package dev.coord.cli;

import dev.coord.runtime.catalogue.Operation;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The commands, and which of them a command line names. */
final class CommandNames {
    static final List<Operation<?, ?>> ALL = Commands.catalogue().operations().stream()
            .filter(operation -> !operation.is(Operation.Trait.TOOL_ONLY))
            .toList();

    private CommandNames() {}

    /** Returns the command with whose name the words begin. */
    static Optional<Operation<?, ?>> find(List<String> words) {
        String line = String.join(" ", words) + " ";
        return ALL.stream()
                .filter(operation -> line.startsWith(operation.name() + " "))
                .max(Comparator.comparing(Operation::name));
    }

    static Operation<?, ?> of(List<String> words) {
        return find(words).orElseThrow(() -> new AssertionError("No such command: " + words));
    }
}
