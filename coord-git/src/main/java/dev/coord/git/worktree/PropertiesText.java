package dev.coord.git.worktree;

import dev.coord.git.disk.Disk;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Properties;
import java.util.stream.Collectors;

/** Properties as text that is the same on every run. */
final class PropertiesText {
    private PropertiesText() {}

    static String format(Properties properties) {
        StringWriter text = new StringWriter();
        return Disk.io(() -> {
            properties.store(text, null);
            return text.toString()
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .sorted()
                    .collect(Collectors.joining("\n", "", "\n"));
        });
    }

    static Properties parse(String text) {
        Properties properties = new Properties();
        return Disk.io(() -> {
            properties.load(new StringReader(text));
            return properties;
        });
    }
}
