package dev.coord.runtime.yaml;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.coord.NotAppliedException;
import dev.coord.core.json.Json;
import dev.coord.runtime.text.UserFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads JSON into the same values as YAML, so that one reader serves both. A number stays as it was typed. */
public final class JsonValues {
    private JsonValues() {}

    /** Returns the values that follow each other in a file, as a list. */
    public static YamlValue read(Path file, int maxBytes) {
        return parse(file.toString(), UserFiles.bytes(file, maxBytes));
    }

    /** Does what {@link #read} does, for content that errors call {@code file}. */
    public static YamlValue parse(String file, byte[] content) {
        try (JsonParser parser = Json.mapper().createParser(content)) {
            return new YamlValue(new FilePosition(file, 1, 1), "task", new YamlValue.Items(children(parser, file, 0)));
        } catch (JsonProcessingException e) {
            throw place(file, e.getLocation())
                    .invalid(
                            "This is not valid JSON: " + e.getOriginalMessage(), "Write one JSON object on each line.");
        } catch (IOException e) {
            throw NotAppliedException.invalid(file + " is not JSON text: " + e.getMessage(), "Save it as UTF-8.");
        }
    }

    private static List<YamlValue> children(JsonParser parser, String file, int depth) throws IOException {
        List<YamlValue> values = new ArrayList<>();
        for (JsonToken token = parser.nextToken(); token != null && !token.isStructEnd(); token = parser.nextToken()) {
            FilePosition place = place(file, parser.currentTokenLocation());
            if (depth > Yaml.DEEPEST) {
                throw place.invalid("This is nested more than " + Yaml.DEEPEST + " levels deep.", "Flatten it.");
            }
            values.add(new YamlValue(
                    place,
                    "",
                    switch (token) {
                        case START_OBJECT -> YamlValue.Entries.of(children(parser, file, depth + 1));
                        case START_ARRAY -> new YamlValue.Items(children(parser, file, depth + 1));
                        case VALUE_NULL -> null;
                        default -> parser.getText();
                    },
                    token != JsonToken.VALUE_STRING));
        }
        return values;
    }

    private static FilePosition place(String file, @Nullable JsonLocation location) {
        return location == null
                ? new FilePosition(file, 1, 1)
                : new FilePosition(file, location.getLineNr(), location.getColumnNr());
    }
}
