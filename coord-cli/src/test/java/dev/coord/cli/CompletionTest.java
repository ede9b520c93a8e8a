package dev.coord.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompletionTest {
    @TempDir
    Path directory;

    @Test
    void bashCompletesGroupsCommandsAndOptions() throws IOException {
        Assumptions.assumeTrue(Files.isExecutable(Path.of("/bin/bash")) || System.getenv("CI") != null, "Needs Bash.");
        Files.writeString(
                directory.resolve("coord.bash"),
                Cli.in(directory).run("completion").out());

        assertThat(complete("que")).containsExactly("queue");
        assertThat(complete("workflow", "val")).containsExactly("validate");
        assertThat(complete("task", "add", "--bo")).containsExactly("--body");
        assertThat(complete("status", "--js")).containsExactly("--json");
    }

    private List<String> complete(String... words) throws IOException {
        List<String> command = new ArrayList<>(List.of("/bin/bash", "-c", """
                source ./coord.bash
                COMP_WORDS=(coord "$@") COMP_CWORD=$# COMP_LINE="coord $*"
                _complete_coord
                printf '%s\\n' "${COMPREPLY[@]}"
                """, "bash"));
        command.addAll(List.of(words));
        Process bash = new ProcessBuilder(command).directory(directory.toFile()).start();
        return new String(bash.getInputStream().readAllBytes(), UTF_8).lines().toList();
    }
}
