package dev.coord.cli;

import static java.util.Objects.requireNonNull;

import dev.coord.runtime.catalogue.Catalogue;
import dev.coord.runtime.catalogue.Input;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import java.nio.file.Path;
import java.util.function.Supplier;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The script that completes commands and their options in Bash and Zsh. */
final class Completion {
    record Script(String script) {}

    private Completion() {}

    static Operation<?, ?> operation(Supplier<Catalogue> catalogue) {
        return Operation.named("completion", "Print a script that completes coord's commands in Bash and Zsh.")
                .answers(call -> new Script(script(catalogue.get())))
                .text(Script::script);
    }

    private static String script(Catalogue catalogue) {
        CommandSpec root = withGlobals();
        for (Operation<?, ?> operation : catalogue.operations()) {
            if (!operation.is(Operation.Trait.TOOL_ONLY)) {
                CommandSpec command = root;
                for (String word : operation.name().split(" ", -1)) {
                    command = child(command, word);
                }
                addOptions(command, operation);
            }
        }
        return AutoComplete.bash("coord", new CommandLine(root));
    }

    private static CommandSpec child(CommandSpec parent, String word) {
        if (!parent.subcommands().containsKey(word)) {
            parent.addSubcommand(word, withGlobals());
        }
        return requireNonNull(parent.subcommands().get(word)).getCommandSpec();
    }

    private static void addOptions(CommandSpec command, Operation<?, ?> operation) {
        for (Input input : operation.inputs()) {
            if (input.param().form() == Param.Form.OPTION) {
                command.addOption(option(input.option(), input.isFlag(), input.type() == Path.class));
            }
        }
    }

    private static CommandSpec withGlobals() {
        CommandSpec command = CommandSpec.create();
        for (GlobalOption global : GlobalOption.values()) {
            command.addOption(option(global.option, global.label.isEmpty(), global == GlobalOption.DIRECTORY));
        }
        return command;
    }

    private static OptionSpec option(String name, boolean isFlag, boolean isPath) {
        return OptionSpec.builder(name)
                .type(isFlag ? boolean.class : isPath ? Path.class : String.class)
                .build();
    }
}
