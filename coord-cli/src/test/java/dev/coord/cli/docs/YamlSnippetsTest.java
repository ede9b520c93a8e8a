package dev.coord.cli.docs;

import dev.coord.cli.Cli;
import dev.coord.testkit.ScratchRepository;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each YAML block of the manual is a task file, a workflow, one step of a workflow, or settings, and loads as that. */
class YamlSnippetsTest {
    static Stream<Page.Block> blocks() {
        return Page.blocks("yaml");
    }

    @ParameterizedTest
    @MethodSource("blocks")
    void loads(Page.Block block, @TempDir Path directory) {
        ScratchRepository repo = ScratchRepository.create(directory).write("assess.sh", "");
        Cli cli = Cli.in(repo.path());
        String yaml = block.code();
        if (yaml.startsWith("- ")) {
            repo.write("tasks.yaml", yaml);
            cli.ok("task", "import", "tasks.yaml");
        } else if (block.place().contains("workflows.md")) {
            repo.write(
                    "flow.yaml",
                    yaml.startsWith("name:")
                            ? yaml
                            : "name: flow\nsteps:\n" + (yaml + "  next: done\ndone: {stop: succeeded}").indent(2));
            cli.ok("workflow", "validate", "flow.yaml");
        } else {
            repo.write("coord.yaml", yaml);
            cli.ok("flag", "list");
        }
    }
}
