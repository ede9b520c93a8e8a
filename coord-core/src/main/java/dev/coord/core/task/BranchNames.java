package dev.coord.core.task;

import dev.coord.task.TaskId;
import java.text.Normalizer;
import java.util.Locale;

/** Makes a valid branch name from any task id, title and agent name. */
final class BranchNames {
    private static final int LONGEST_PART = 48;

    private BranchNames() {}

    static String expand(String pattern, TaskId task, String title, String agent) {
        String slug = part(title.toLowerCase(Locale.ROOT).replaceAll("[._]", "-"), "");
        return pattern.replaceAll("\\[([^\\[\\]]*)]", slug.isEmpty() ? "" : "$1")
                .replace("{task}", part(task.value(), "task"))
                .replace("{slug}", slug.isEmpty() ? "work" : slug)
                .replace("{agent}", part(agent, "agent"));
    }

    private static String part(String text, String ifEmpty) {
        String plain = Normalizer.normalize(text, Normalizer.Form.NFKD)
                .replaceAll("\\p{M}", "")
                .replaceAll("[^A-Za-z0-9._]+", "-")
                .replaceAll("\\.{2,}", ".")
                .replaceAll("^[-.]+", "");
        String part = plain.substring(0, Math.min(plain.length(), LONGEST_PART))
                .replaceAll("[-.]+$", "")
                .replace(".lock", "-lock");
        return part.isEmpty() ? ifEmpty : part;
    }
}
