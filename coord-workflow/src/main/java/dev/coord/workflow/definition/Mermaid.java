package dev.coord.workflow.definition;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Draws a workflow as a Mermaid flowchart. Nodes are numbered, since a step's name may be one of Mermaid's keywords. */
public final class Mermaid {
    private static final Pattern SPECIAL = Pattern.compile("[\"#&<>`%\\\\$]");

    private final StringBuilder chart = new StringBuilder("flowchart TD");
    private final Map<String, String> ids = new HashMap<>();

    private Mermaid() {}

    /** Returns the chart's text. */
    public static String of(Outline outline) {
        Mermaid mermaid = new Mermaid();
        outline.steps().values().forEach(step -> mermaid.node(step, "\n  "));
        outline.steps().values().forEach(step -> step.edges().forEach(edge -> mermaid.edge(step, edge)));
        return mermaid.chart.toString();
    }

    private void node(Step step, String indent) {
        String label = label(step.name()
                + step.each()
                        .map(each -> ": each " + each.item().value() + " in "
                                + each.list().value())
                        .orElse("")
                + (step.once() ? " (once)" : "")
                + (step.maxVisits() == null ? "" : " (max_visits " + step.maxVisits() + ")"));
        Action action = step.action();
        if (action instanceof Action.Parallel group) {
            chart.append(indent).append("subgraph ").append(id(step.name())).append(" [" + label + "]");
            group.members().forEach(member -> node(member, indent + "  "));
            chart.append(indent).append("end");
        } else {
            String shape = action instanceof Action.Gate
                    ? "{{_}}"
                    : action instanceof Action.Stop ? "([_])" : action instanceof Action.Task ? "[[_]]" : "[_]";
            chart.append(indent).append(id(step.name())).append(shape.replace("_", label));
        }
    }

    private void edge(Step from, Edge edge) {
        LocatedText condition = edge.condition();
        String arrow = switch (edge.kind()) {
            case NEXT -> condition == null ? "-->" : "-->|" + label(condition.value()) + "|";
            case ON_FAILURE -> "-.->|on_failure|";
            case ON_EXHAUSTED -> "-.->|on_exhausted|";
        };
        chart.append("\n  " + id(from.name()) + " " + arrow + " " + id(edge.to().value()));
    }

    private String id(String step) {
        ids.putIfAbsent(step, "s" + ids.size());
        return requireNonNull(ids.get(step));
    }

    private static String label(String text) {
        return '"'
                + SPECIAL.matcher(text.strip().replaceAll("\\s+", " "))
                        .replaceAll(special -> "#" + (int) special.group().charAt(0) + ";")
                + '"';
    }
}
