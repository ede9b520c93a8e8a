package dev.coord.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.NotAppliedException;
import dev.coord.core.engine.HeapLimit;
import dev.coord.runtime.config.TaskEntries;
import dev.coord.runtime.yaml.JsonValues;
import dev.coord.runtime.yaml.Yaml;
import dev.coord.runtime.yaml.YamlValue;
import dev.coord.task.Ending;
import dev.coord.task.JsonData;
import dev.coord.task.TaskSpec;
import dev.coord.task.Tasks;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * Reads tasks from JSON Lines or YAML, for {@link Tasks#addAll}. A task has the keys {@code id}, {@code title}, {@code
 * body}, {@code after}, {@code priority}, {@code tags}, {@code claims}, {@code exclusive}, {@code needs} and {@code data}.
 */
public final class TaskFile {
    /** The largest file. */
    public static final int MAX_BYTES = 64 << 20;

    private TaskFile() {}

    /**
     * Reads a file. One named {@code .jsonl}, {@code .ndjson} or {@code .json} is JSON, and any other YAML. It holds tasks one
     * after another, or a list of them, at the top or under {@code tasks}.
     *
     * @throws NotAppliedException naming the line of the first mistake, or the limit that the file is past
     */
    public static List<TaskSpec> read(Path file) {
        return HeapLimit.read(file, () -> parse(file));
    }

    /**
     * Reads tasks that an agent has given as JSON, as for a {@linkplain Ending#split split}.
     *
     * @throws NotAppliedException naming the first mistake
     */
    public static List<TaskSpec> read(List<JsonData> tasks) {
        return TaskEntries.read(JsonValues.parse(
                "tasks",
                tasks.stream()
                        .map(JsonData::json)
                        .collect(Collectors.joining("\n"))
                        .getBytes(UTF_8)));
    }

    private static List<TaskSpec> parse(Path file) {
        YamlValue top = file.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.(jsonl|ndjson|json)")
                ? JsonValues.read(file, MAX_BYTES)
                : Yaml.read(file, MAX_BYTES);
        return TaskEntries.read(top);
    }
}
