package dev.coord.cli;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.git.process.NativeText;
import dev.coord.runtime.catalogue.Input;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.runtime.text.Spelling;
import dev.coord.runtime.text.UserFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** One command's words, parsed. The parser is built for that command alone, so that starting stays quick. */
final class Invocation {
    private final Operation<?, ?> operation;
    private final Map<String, String> environment;
    private final CommandSpec spec = CommandSpec.create();
    private final Map<String, ArgSpec> parsed = new LinkedHashMap<>();
    private final CommandLine parser;
    private List<String> command = List.of();

    Invocation(Operation<?, ?> operation, Map<String, String> environment) {
        this.operation = operation;
        this.environment = environment;
        int position = 0;
        for (Input input : operation.inputs()) {
            if (input.param().form() == Param.Form.OPTION) {
                parsed.put(
                        input.name(),
                        OptionSpec.builder(input.option())
                                .type(type(input))
                                .auxiliaryTypes(input.isFlag() ? boolean.class : String.class)
                                .build());
            } else if (input.param().form() == Param.Form.POSITIONAL) {
                parsed.put(
                        input.name(),
                        PositionalParamSpec.builder()
                                .index(position++ + (input.isList() ? "..*" : ""))
                                .arity(input.isList() ? "0..*" : "0..1")
                                .type(type(input))
                                .auxiliaryTypes(String.class)
                                .build());
            }
        }
        parsed.values().forEach(spec::add);
        for (GlobalOption global : GlobalOption.values()) {
            spec.addOption(OptionSpec.builder(global.option)
                    .type(global.label.isEmpty() ? boolean.class : String.class)
                    .build());
        }
        // A word that starts with @ is the user's text, not a file of further arguments.
        parser = new CommandLine(spec)
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(true)
                .setOverwrittenOptionsAllowed(true);
    }

    /** Parses the words that are left once the command's name is taken out. */
    void parse(List<String> words) {
        words.forEach(Invocation::intact);
        int end = words.indexOf("--");
        boolean wraps = end >= 0
                && operation.inputs().stream().anyMatch(input -> input.param().form() == Param.Form.COMMAND);
        command = wraps ? words.subList(end + 1, words.size()) : List.of();
        try {
            parser.parseArgs((wraps ? words.subList(0, end) : words).toArray(String[]::new));
        } catch (CommandLine.UnmatchedArgumentException e) {
            // An option's value may be a URL with a password, so only the first word is repeated.
            String word = e.getUnmatched().get(0).replaceFirst("(?s)^(--[^=]*)=.*", "$1");
            String nearest = Spelling.nearest(word, spec.optionsMap().keySet());
            throw NotAppliedException.invalid(
                    e.isUnknownOption()
                            ? "Unknown option " + Limits.quote(word) + ". The nearest is " + nearest + "."
                            : "The argument " + Limits.quote(word) + " is one too many.",
                    usage());
        } catch (CommandLine.ParameterException e) {
            throw NotAppliedException.invalid(e.getMessage() + ".", usage());
        }
    }

    Optional<String> get(GlobalOption global) {
        return Optional.ofNullable(spec.findOption(global.option).<String>getValue())
                .or(() -> Optional.ofNullable(environment.get(global.variable))
                        .filter(value -> !value.isEmpty())
                        .map(Invocation::intact));
    }

    /** Returns the arguments by the names of the operation's inputs. */
    Map<String, Object> arguments(Path directory) {
        Map<String, Object> arguments = new HashMap<>();
        for (Input input : operation.inputs()) {
            ArgSpec argument = parsed.get(input.name());
            Object value = argument != null ? argument.getValue() : command.isEmpty() ? null : command;
            if (value instanceof String text && input.param().fromFile() && text.startsWith("@")) {
                value = text.startsWith("@@")
                        ? text.substring(1)
                        : UserFiles.text(directory.resolve(text.substring(1)), Limits.TEXT_BYTES);
            }
            if (value != null) {
                arguments.put(input.name(), value);
            } else if (input.isRequired()) {
                throw NotAppliedException.invalid(Help.label(input) + " is missing.", usage());
            }
        }
        return arguments;
    }

    /** The JVM has put a replacement character for each byte that its locale cannot read. */
    private static String intact(String word) {
        if (word.indexOf('\uFFFD') >= 0 && !NativeText.fits(word)) {
            throw NotAppliedException.invalid(
                    "An argument or a variable holds text that the locale cannot read.", NativeText.HINT);
        }
        return word;
    }

    private String usage() {
        return "Usage: " + Help.synopsis(operation);
    }

    private static Class<?> type(Input input) {
        return input.isList() ? List.class : input.isFlag() ? boolean.class : String.class;
    }
}
