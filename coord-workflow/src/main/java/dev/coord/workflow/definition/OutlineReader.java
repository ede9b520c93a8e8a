package dev.coord.workflow.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.runtime.text.UserFiles;
import dev.coord.runtime.yaml.FilePosition;
import dev.coord.runtime.yaml.Yaml;
import dev.coord.runtime.yaml.YamlValue;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Reads a workflow file and the files that it lists. A part that is wrong does not hide what is wrong with the others. */
final class OutlineReader {
    private static final int MOST_FILES = 64;

    private static final int INSTRUCTION_BYTES = 60 << 10;

    private final Path file;
    private final Problems problems;
    private final Map<String, PinnedFile> files = new TreeMap<>();

    OutlineReader(Path file, Problems problems) {
        this.file = file;
        this.problems = problems;
    }

    Optional<Outline> read(String text) {
        return problems.attempt(new FilePosition(file.toString(), 1, 1), () -> {
                    YamlValue root = Yaml.parse(file.toString(), text.getBytes(UTF_8));
                    root.entries();
                    return outline(root);
                })
                .filter(outline -> !problems.any());
    }

    private Outline outline(YamlValue root) {
        part(root, all -> all.withKeys("name", "description", "directory", "inputs", "agents", "files", "steps"));
        part(root.get("files"), list -> Syntax.items(list, MOST_FILES, "files"))
                .orElse(List.of())
                .forEach(listed -> part(listed, this::pin));
        return new Outline(
                part(root.get("name"), this::name).orElse(""),
                part(root.get("directory"), this::directory).orElse(file),
                part(root.get("inputs"), inputs -> Syntax.fields(inputs, true)).orElse(List.of()),
                part(root.get("agents"), this::agents).orElse(Map.of()),
                files,
                part(root.get("steps"), this::steps).orElse(Map.of()));
    }

    private String name(YamlValue given) {
        return Limits.name(
                "workflow's name",
                given.map(YamlValue::text)
                        .orElse(String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "")));
    }

    private Path directory(YamlValue given) {
        Path directory = given.map(this::resolve).orElse(file.resolveSibling("").normalize());
        if (!Files.isDirectory(directory)) {
            throw NotAppliedException.invalid(
                    "There is no directory " + directory + ".", "Give one relative to the workflow file.");
        }
        return directory;
    }

    private Map<String, String> agents(YamlValue agents) {
        Map<String, String> instructions = new LinkedHashMap<>();
        Syntax.entries(agents, MOST_FILES, "agents")
                .forEach((name, agent) -> part(agent, one -> {
                            Syntax.name(name, agents.placeOfKey(name));
                            YamlValue listed =
                                    one.withKeys("description", "instructions").get("instructions");
                            return listed.isPresent()
                                    ? part(listed, this::instructions).orElse("")
                                    : "";
                        })
                        .ifPresent(text -> instructions.put(name, text)));
        return instructions;
    }

    private String instructions(YamlValue listed) {
        String text = UserFiles.text(resolve(listed), INSTRUCTION_BYTES);
        pin(listed);
        return text.strip();
    }

    private PinnedFile pin(YamlValue listed) {
        return files.computeIfAbsent(listed.text(), name -> PinnedFile.of(resolve(listed)));
    }

    private Path resolve(YamlValue relative) {
        try {
            return PinnedFile.locate(file, Limits.line("path", relative.text()));
        } catch (InvalidPathException e) {
            throw NotAppliedException.invalid(
                    e.getReason() + ": " + Limits.quote(relative.text()), "Give a path that this system can hold.");
        }
    }

    private Map<String, Step> steps(YamlValue all) {
        Map<String, YamlValue> entries = Syntax.entries(all, StepReader.MOST_STEPS, "steps");
        if (entries.isEmpty()) {
            throw NotAppliedException.invalid(
                    "The workflow has no steps.", "Name them under steps. A run starts at the first.");
        }
        Map<String, Step> steps = new LinkedHashMap<>();
        entries.forEach((name, value) -> part(value, step -> StepReader.read(name, all.placeOfKey(name), step, false))
                .ifPresent(step -> steps.put(name, step)));
        Syntax.atMost(
                steps.values().stream().mapToInt(step -> step.workers().size()).sum(),
                StepReader.MOST_STEPS,
                "steps",
                all.place());
        return steps;
    }

    private <T> Optional<T> part(YamlValue value, Function<YamlValue, T> read) {
        return problems.attempt(value.place(), () -> read.apply(value));
    }
}
