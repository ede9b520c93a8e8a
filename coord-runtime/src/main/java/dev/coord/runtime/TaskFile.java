package dev.coord.runtime;

import dev.coord.NotAppliedException;
import dev.coord.core.engine.HeapLimit;
import dev.coord.runtime.yaml.JsonValues;
import dev.coord.runtime.yaml.Yaml;
import dev.coord.runtime.yaml.YamlValue;
import dev.coord.task.TaskId;
import dev.coord.task.TaskSpec;
import dev.coord.task.Tasks;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Reads tasks from JSON Lines or YAML, for {@link Tasks#addAll}. A task has the keys {@code id}, {@code title}, {@code
 * body}, {@code after}, {@code priority}, {@code tags}, {@code claims} and {@code exclusive}.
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

    private static List<TaskSpec> parse(Path file) {
        YamlValue top = file.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.(jsonl|ndjson|json)")
                ? JsonValues.read(file, MAX_BYTES)
                : Yaml.read(file, MAX_BYTES);
        return top.items().stream()
                .flatMap(item -> item.isMapping() && item.get("tasks").isPresent()
                        ? item.withKeys("tasks").get("tasks").items().stream()
                        : item.items().stream())
                .map(item -> item.place().blame(() -> task(item.named("task"))))
                .toList();
    }

    private static TaskSpec task(YamlValue item) {
        item.withKeys("id", "task", "title", "body", "after", "priority", "tags", "claims", "claim", "exclusive");
        List<String> claims = Stream.of("claims", "claim")
                .flatMap(key -> item.get(key).texts().stream())
                .toList();
        return new TaskSpec(
                new TaskId(
                        item.get("task").isPresent() && !item.get("id").isPresent()
                                ? item.get("task").text()
                                : item.get("id").text()),
                item.get("title").map(title -> title.text().strip()).orElse(""),
                item.get("body").map(YamlValue::text).orElse(""),
                item.get("after").texts().stream().map(TaskId::new).toList(),
                item.get("priority").map(YamlValue::integer).orElse(0),
                item.get("tags").texts(),
                claims,
                item.get("exclusive").map(YamlValue::bool).orElse(false));
    }
}
