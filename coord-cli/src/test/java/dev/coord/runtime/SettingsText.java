package dev.coord.runtime;

import dev.coord.queue.QueueSettings;

/** Lets the fuzzer read settings without a repository around them. */
public final class SettingsText {
    private SettingsText() {}

    public static QueueSettings queue(String text) {
        return SettingsFile.queue(text);
    }
}
