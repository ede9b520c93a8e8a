package example;

import dev.coord.queue.Check;
import dev.coord.queue.Merger;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.Toolbox;
import dev.coord.task.TaskSpec;
import dev.langchain4j.agent.tool.P;
import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.service.AiServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A LangChain4j agent lands a task through coord's tools. */
public class ToolsForAModel {
    interface Coder {
        String chat(String instruction);
    }

    /** The harness's own tool; coord does all the Git work. */
    @Tool(name = "write_file", value = "Write a file in your worktree.")
    public Map<String, String> writeFile(@P(name = "path") String path, @P(name = "text") String text)
            throws IOException {
        return Map.of("written", Files.writeString(Path.of(path), text).toString());
    }

    public static void main(String[] args) throws Exception {
        Path repo = Files.createTempDirectory(Path.of("target"), "repo");
        for (String git : new String[] {
            "git init -q -b main",
            "git -c user.name=example -c user.email=example@coord.invalid commit -q --allow-empty -m Start"
        }) {
            new ProcessBuilder(git.split(" "))
                    .directory(repo.toFile())
                    .inheritIO()
                    .start()
                    .waitFor();
        }

        try (GitCoord coord = GitCoord.open(repo);
                Merger merger = coord.queue().startMerger(Check.command("git", "cat-file", "-e", "HEAD:hello.txt"));
                Toolbox toolbox = Toolbox.of(coord, "model-1")) {
            coord.agent("planner").tasks().add(TaskSpec.of("hello").withBody("Hello from a model."));
            Coder coder = AiServices.builder(Coder.class)
                    .chatModel(new ScriptedModel())
                    .tools(CoordTools.of(toolbox))
                    .tools(new ToolsForAModel())
                    .build();

            System.out.println(coder.chat("Take the next task, and land it."));
            System.out.println("On main: " + Files.readString(repo.resolve("hello.txt")));
        }
    }
}
