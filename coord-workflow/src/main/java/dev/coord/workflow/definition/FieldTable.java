package dev.coord.workflow.definition;

import dev.coord.Limits;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives each field its one type, and refuses the declarations that disagree. */
final class FieldTable {
    private static final int MOST_FIELDS = 512;

    private final Problems problems;
    private final Map<String, Field> fields = new LinkedHashMap<>();

    private FieldTable(Problems problems) {
        this.problems = problems;
    }

    static Map<String, Type> of(Outline outline, Problems problems) {
        FieldTable table = new FieldTable(problems);
        table.declare(new Field(Field.FAILURE, Type.STRING, outline.first().place(), null));
        outline.inputs().forEach(table::declare);
        outline.steps().values().forEach(table::declareYields);
        Map<String, Field> stored = new LinkedHashMap<>(table.fields);
        outline.steps().values().forEach(step -> step.each().ifPresent(each -> table.declareItem(step, each, stored)));
        outline.workers().filter(step -> step.action() instanceof Action.Task).forEach(table::checkTask);
        return Field.types(List.copyOf(table.fields.values()));
    }

    private void declareYields(Step step) {
        Map<String, Field> written = new HashMap<>();
        for (Field field : step.yields()) {
            Field other = written.putIfAbsent(field.name(), field);
            if (other != null) {
                problems.add(
                        field.place(),
                        "Two parallel steps of " + step.name() + " write " + field.name()
                                + ": this one, and the one on line "
                                + other.place().line() + ".",
                        "Give each a field of its own.");
            } else {
                declare(field);
            }
        }
    }

    private void declareItem(Step step, Action.Each each, Map<String, Field> stored) {
        Field list = stored.get(each.list().value());
        if (stored.containsKey(each.item().value())) {
            problems.add(
                    each.item().place(), each.item().value() + " is already a field.", "Give the item another name.");
        } else if (list == null || !list.type().isList()) {
            List<String> lists = stored.values().stream()
                    .filter(field -> field.type().isList())
                    .map(Field::name)
                    .toList();
            problems.add(
                    each.list().place(),
                    Limits.quote(each.list().value()) + " is not a list field.",
                    Problems.suggest(
                            each.list().value(),
                            lists,
                            "Name an input or an earlier step's field of the type list<T>."));
        } else {
            declare(new Field(
                    each.item().value(), list.type().item(), each.item().place(), null));
        }
        step.workers().stream()
                .flatMap(member -> member.produces().stream())
                .filter(field -> field.type().isList())
                .forEach(field -> problems.add(
                        field.place(),
                        "Under each, " + field.name() + " would become a list of lists.",
                        "Declare what one item produces, such as "
                                + field.type().item() + "; the group gathers those in a list."));
    }

    private void checkTask(Step task) {
        List<Field> produced = task.produces();
        if (produced.size() > 1
                || produced.stream().anyMatch(field -> !field.type().equals(Type.STRING))) {
            problems.add(
                    produced.get(produced.size() - 1).place(),
                    "A task produces at most one field, a string: the commit that landed.",
                    "Work out anything else in a later step.");
        }
    }

    private void declare(Field field) {
        Field first = fields.get(field.name());
        if (first == null && fields.size() > MOST_FIELDS) {
            problems.add(
                    field.place(), "The workflow has more than " + MOST_FIELDS + " fields.", "Use fewer, or split it.");
        } else if (first == null) {
            fields.put(field.name(), field);
        } else if (!first.type().equals(field.type())) {
            problems.add(
                    field.place(),
                    "The field " + field.name() + " is " + field.type() + " here, but " + first.type() + " on line "
                            + first.place().line() + ".",
                    "A field has one type. Change one of the two, or use another name.");
        }
    }
}
