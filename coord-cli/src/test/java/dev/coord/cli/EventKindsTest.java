package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The constants document the events that the pins have seen. */
class EventKindsTest {
    private static final Pattern CONSTANT =
            Pattern.compile("(?s)/\\*\\*((?:(?!/\\*\\*).)*?)\\*/\\s*public static final String \\w+ = \"(\\w+)\"");
    private static final Pattern PINNED = Pattern.compile("(?m)^event (\\w+)((?:\\n .*)*)");

    @Test
    void everyPinnedKindIsAConstantThatNamesEachOfItsFields() throws IOException {
        Map<String, String> javadoc = CONSTANT.matcher(
                        Files.readString(Path.of("../coord-api/src/main/java/dev/coord/event/EventKinds.java")))
                .results()
                .collect(Collectors.toMap(constant -> constant.group(2), constant -> constant.group(1)));

        assertThat(PINNED.matcher(Files.readString(Path.of("src/test/resources/pins.txt")))
                        .results())
                // The tour appends this one itself.
                .filteredOn(event -> !event.group(1).equals("Deployed"))
                .hasSizeGreaterThan(50)
                .allSatisfy(event -> {
                    assertThat(javadoc).containsKey(event.group(1));
                    assertThat(Pattern.compile("(?<= )\\w+")
                                    .matcher(event.group(2))
                                    .results())
                            .filteredOn(field -> !field.group().equals("repo"))
                            .allSatisfy(field -> assertThat(javadoc.get(event.group(1)))
                                    .containsPattern("(?s)Fields:.* " + field.group() + "[,}]"));
                });
    }
}
