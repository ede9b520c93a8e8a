package dev.coord.runtime.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.runtime.text.UserFiles;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Parses one document. It works from the parser's events, so that depth and aliases are bounded before they cost anything. */
public final class Yaml {
    /** The deepest nesting. */
    public static final int DEEPEST = 64;

    /** The most values and characters that aliases may add to a document. */
    public static final int ALIASED = 1_000_000;

    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    private record Open(Event start, List<YamlValue> children, long sizeBefore) {}

    private record Anchored(YamlValue value, long size) {}

    private final String file;
    private final Deque<Open> open = new ArrayDeque<>();
    private final Map<String, Anchored> anchors = new HashMap<>();
    private final List<YamlValue> documents = new ArrayList<>();
    private long size;
    private long aliased;

    private Yaml(String file) {
        this.file = file;
    }

    /** Reads a file of at most {@code maxBytes}. An empty one is an absent value. */
    public static YamlValue read(Path file, int maxBytes) {
        return parse(file.toString(), UserFiles.bytes(file, maxBytes));
    }

    /** Parses the content of a file, whose name is for messages. */
    public static YamlValue parse(String file, byte[] content) {
        Yaml yaml = new Yaml(file);
        try {
            LoadSettings settings = LoadSettings.builder()
                    .setCodePointLimit(Integer.MAX_VALUE)
                    .setBufferSize(1 << 16)
                    .build();
            new ParserImpl(
                            settings,
                            new StreamReader(settings, new YamlUnicodeReader(new ByteArrayInputStream(content))))
                    .forEachRemaining(yaml::accept);
        } catch (MarkedYamlEngineException e) {
            throw yaml.place(e.getProblemMark())
                    .invalid("This is not valid YAML: " + e.getProblem() + ".", syntaxHint(new String(content, UTF_8)));
        } catch (ReaderException e) {
            throw placeOf(e.getCodePoint(), file, new String(content, UTF_8))
                    .invalid(
                            "YAML cannot hold the character " + String.format(Locale.ROOT, "U+%04X", e.getCodePoint())
                                    + ".",
                            "Remove it, and save the file as UTF-8.");
        } catch (YamlEngineException e) {
            throw NotAppliedException.invalid(file + " is not YAML text: " + e.getMessage(), "Save it as UTF-8.");
        }
        List<YamlValue> documents =
                yaml.documents.stream().filter(YamlValue::isPresent).toList();
        if (documents.size() > 1) {
            throw documents.get(1).place().invalid("A second document starts here.", "Remove the --- line before it.");
        }
        return documents.isEmpty() ? new YamlValue(new FilePosition(file, 1, 1), "", null) : documents.get(0);
    }

    /** The reader looks ahead, so its own position is not the character's. */
    private static FilePosition placeOf(int codePoint, String file, String text) {
        List<String> lines = (text.substring(0, Math.max(0, text.indexOf(codePoint))) + " ")
                .lines()
                .toList();
        return new FilePosition(file, lines.size(), lines.get(lines.size() - 1).length());
    }

    /** Text that is pasted from a page often has no-break spaces, and the parser stumbles only on a later line. */
    private static String syntaxHint(String text) {
        Matcher unseen = Pattern.compile("(?m)(^ *+|[:-])\\xA0").matcher(text);
        return unseen.find()
                ? "Line " + text.substring(0, unseen.end()).lines().count()
                        + " has a no-break space. Type an ordinary one."
                : "Check the indentation and quotes there; a value that starts with * or holds ': ' needs quotes.";
    }

    private void accept(Event event) {
        FilePosition place = place(event.getStartMark());
        switch (event.getEventId()) {
            case Scalar -> {
                ScalarEvent scalar = (ScalarEvent) event;
                long before = size;
                size += 1 + scalar.getValue().length();
                add(
                        event,
                        new YamlValue(
                                place,
                                "",
                                scalar.isPlain() && NULLS.contains(scalar.getValue()) ? null : scalar.getValue(),
                                scalar.isPlain()),
                        before);
            }
            case Alias -> alias(((AliasEvent) event).getAlias().getValue(), place);
            case MappingStart, SequenceStart -> {
                if (open.size() == DEEPEST) {
                    throw place.invalid("This is nested more than " + DEEPEST + " levels deep.", "Flatten it.");
                }
                open.push(new Open(event, new ArrayList<>(), size++));
            }
            case MappingEnd, SequenceEnd -> {
                Open done = open.pop();
                Object content = event.getEventId() == Event.ID.MappingEnd
                        ? YamlValue.Entries.of(done.children).merged()
                        : new YamlValue.Items(done.children);
                add(done.start, new YamlValue(place(done.start.getStartMark()), "", content), done.sizeBefore);
            }
            default -> {}
        }
    }

    private void alias(String name, FilePosition place) {
        Anchored anchored = anchors.get(name);
        if (anchored == null) {
            throw place.invalid(
                    "No anchor is called " + Limits.quote(name) + ".", "If this is a pattern, put it in quotes.");
        }
        size += anchored.size;
        aliased += anchored.size;
        if (aliased > ALIASED) {
            throw place.invalid(
                    "Aliases add more than " + ALIASED + " values and characters to the file.", "Use fewer aliases.");
        }
        siblings().add(anchored.value);
    }

    private void add(Event start, YamlValue value, long sizeBefore) {
        ((NodeEvent) start)
                .getAnchor()
                .ifPresent(anchor -> anchors.put(anchor.getValue(), new Anchored(value, size - sizeBefore)));
        siblings().add(value);
    }

    private List<YamlValue> siblings() {
        return open.isEmpty() ? documents : open.getFirst().children;
    }

    private FilePosition place(Optional<Mark> mark) {
        return mark.map(at -> new FilePosition(file, at.getLine() + 1, at.getColumn() + 1))
                .orElse(new FilePosition(file, 1, 1));
    }
}
