package dev.coord.fleet;

import dev.coord.Limits;
import dev.coord.task.AgentUsage;
import dev.coord.task.Ending;
import dev.coord.task.Task;
import dev.coord.task.TaskState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a fleet has done, and what is left.
 *
 * @param idle whether nothing can advance without a person; false if the wait ran out first
 * @param endings how many of this fleet's attempts ended in each way
 * @param usage what they cost together, as far as they said
 * @param landed how many entries this fleet's merger has landed
 * @param unfinished the tasks that are neither done nor cancelled, oldest first
 * @param problems why a pool or the queue stands still
 */
public record FleetReport(
        boolean idle,
        Map<Ending.Kind, Integer> endings,
        AgentUsage usage,
        long landed,
        List<Task> unfinished,
        List<String> problems) {
    private static final int TASKS_SHOWN = 20;

    public FleetReport {
        endings = Collections.unmodifiableMap(new TreeMap<>(endings));
        unfinished = List.copyOf(unfinished);
        problems = List.copyOf(problems);
    }

    /** Returns how many attempts this fleet has made. */
    public int attempts() {
        return endings.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** Returns a few lines for a person. */
    @Override
    public String toString() {
        List<String> lines = new ArrayList<>();
        lines.add(landed + " landed after " + attempts() + (attempts() == 1 ? " attempt" : " attempts")
                + (usage.usd() == null ? "" : String.format(Locale.ROOT, ", for $%.2f", usage.usd()))
                + ". " + (unfinished.isEmpty() ? "Every task is finished." : unfinished.size() + " unfinished")
                + (unfinished.isEmpty() ? "" : idle ? ":" : ", and still at work:"));
        unfinished.stream().limit(TASKS_SHOWN).map(FleetReport::line).forEach(lines::add);
        if (unfinished.size() > TASKS_SHOWN) {
            lines.add("  and " + (unfinished.size() - TASKS_SHOWN) + " more");
        }
        lines.addAll(problems);
        return String.join("\n", lines);
    }

    private static String line(Task task) {
        return "  " + task.id() + " is " + task.state().name().toLowerCase(Locale.ROOT)
                + (task.question() == null ? "" : ": " + Limits.quote(task.question()))
                + (task.state() == TaskState.READY && !task.needs().isEmpty()
                        ? ", and needs " + String.join(", ", task.needs())
                        : "");
    }
}
