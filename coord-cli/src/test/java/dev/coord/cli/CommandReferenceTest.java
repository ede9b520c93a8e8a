package dev.coord.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.cli.docs.Page;
import dev.coord.runtime.catalogue.Input;
import dev.coord.runtime.catalogue.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** {@code docs/commands.md} is what the catalogue says. {@code -Dcoord.update} writes it again. */
class CommandReferenceTest {
    private static final String PREFACE = """
            # Commands

            This page is [made from the catalogue](compatibility.md#how-they-are-kept) of operations, as `--help` is. Every command
            also takes the [common options](command-line.md). A mark \u00b0 means that it is also an [MCP tool](mcp.md), with `_` for
            each space in its name. `D` is a duration, `...` marks what may be repeated, and bold marks what is required.

            """;

    @Test
    void isUpToDate() throws IOException {
        Path file = Page.ROOT.resolve("docs/commands.md");
        String page =
                CommandNames.ALL.stream().map(CommandReferenceTest::entry).collect(Collectors.joining("", PREFACE, ""));
        if (Boolean.getBoolean("coord.update")) {
            Files.writeString(file, page);
        }

        assertThat(file)
                .as("the page, which -Dcoord.update writes again")
                .usingCharset(UTF_8)
                .hasContent(page);
    }

    private static String entry(Operation<?, ?> command) {
        String text = command.inputs().stream()
                .map(CommandReferenceTest::item)
                .collect(Collectors.joining("", escaped(command.description()), ""));
        return "- `coord " + command.name() + "`" + (command.is(Operation.Trait.TOOL) ? "\u00b0 " : " ") + text + "\n";
    }

    private static String item(Input input) {
        String bold = input.isRequired() ? "**" : "";
        return "\n  - " + bold + "`" + Help.label(input) + (input.isList() ? "..." : "") + "`" + bold + " "
                + escaped(Help.describe(input));
    }

    private static String escaped(String text) {
        return text.replaceAll("[*<\\[]", "\\\\$0");
    }
}
