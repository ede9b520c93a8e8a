package dev.coord.cli;

import dev.coord.runtime.catalogue.Input;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.runtime.catalogue.TextTable;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The help texts, made from the catalogue. */
final class Help {
    private Help() {}

    static String overview(List<Operation<?, ?>> operations) {
        TextTable commands = new TextTable();
        operations.forEach(operation ->
                commands.row("", operation.name(), operation.description().replaceFirst("(?<=\\.) .*", "")));
        return "Usage: coord [OPTIONS] COMMAND ...\n\nLets many coding agents work on one Git repository.\n\nCommands:\n"
                + commands + "\n\n" + globals() + "\n\nSee one command with: coord COMMAND --help";
    }

    static String of(Operation<?, ?> operation) {
        TextTable inputs = new TextTable();
        operation.inputs().forEach(input -> inputs.row("", label(input), describe(input)));
        return Stream.of("Usage: " + synopsis(operation), operation.description(), inputs.toString(), globals())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    static String synopsis(Operation<?, ?> operation) {
        return operation.inputs().stream()
                .sorted(Comparator.comparing(input -> input.param().form() != Param.Form.POSITIONAL))
                .map(input ->
                        (input.isRequired() ? label(input) : "[" + label(input) + "]") + (input.isList() ? "..." : ""))
                .reduce("coord " + operation.name(), (start, word) -> start + " " + word);
    }

    static String describe(Input input) {
        return input.param().value() + (input.param().fromFile() ? " @FILE reads it from a file." : "");
    }

    static String label(Input input) {
        String name = input.option().substring(2).toUpperCase(Locale.ROOT);
        return switch (input.param().form()) {
            case POSITIONAL -> name;
            case COMMAND -> "-- " + name;
            case OPTION ->
                input.isFlag() ? input.option() : input.option() + " " + (input.type() == Duration.class ? "D" : name);
        };
    }

    private static String globals() {
        TextTable options = new TextTable();
        for (GlobalOption global : GlobalOption.values()) {
            options.row(
                    "",
                    global.option + " " + global.label,
                    global.description + (global.variable.isEmpty() ? "" : " (" + global.variable + ")"));
        }
        return "Options of every command:\n" + options;
    }
}
