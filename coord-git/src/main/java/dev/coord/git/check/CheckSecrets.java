package dev.coord.git.check;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks run what was submitted, and their output is stored, so their commands do not inherit the merger's secrets. */
final class CheckSecrets {
    private static final String STORE = "COORD_STORE";
    private static final Pattern PASSWORD = Pattern.compile("(?i)(password|pwd)\\w*=|//[^/@]*@");

    private CheckSecrets() {}

    /** Returns the variables to replace: those named, and coord's own. */
    static Map<String, String> withheld(Set<String> names) {
        Map<String, String> variables = new HashMap<>(Map.of("COORD_SERVE_TOKEN", ""));
        names.forEach(name -> variables.put(name, ""));
        if (PASSWORD.matcher(System.getenv().getOrDefault(STORE, "")).find()) {
            // An empty one would lead a coord command in the check to another store, and nobody would notice.
            variables.put(STORE, "withheld:");
        }
        return variables;
    }
}
