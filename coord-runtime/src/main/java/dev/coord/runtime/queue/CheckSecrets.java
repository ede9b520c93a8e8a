package dev.coord.runtime.queue;

import dev.coord.github.client.GitHub;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Checks run what was submitted, and their output is stored, so their commands do not inherit the merger's secrets. */
final class CheckSecrets {
    private static final String STORE = "COORD_STORE";
    private static final Pattern PASSWORD = Pattern.compile("(?i)(password|pwd)\\w*=|//[^/@]*@");

    private CheckSecrets() {}

    /** Returns the variables to replace. */
    static Map<String, String> withheld(Optional<GitHub> github) {
        Map<String, String> variables = new HashMap<>(Map.of("COORD_SERVE_TOKEN", ""));
        github.ifPresent(host -> variables.put(host.settings().tokenVariable(), ""));
        if (PASSWORD.matcher(System.getenv().getOrDefault(STORE, "")).find()) {
            // An empty one would lead a coord command in the check to another store, and nobody would notice.
            variables.put(STORE, "withheld:");
        }
        return variables;
    }
}
