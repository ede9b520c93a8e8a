package dev.coord.workflow.definition;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.runtime.yaml.FilePosition;
import dev.coord.runtime.yaml.YamlValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The rules for names, counts and fields, which hold throughout a file. */
final class Syntax {
    private static final Pattern NAME = Pattern.compile("\\p{L}[\\p{L}\\p{M}\\p{N}_-]{0,23}|[A-Za-z][\\w-]{0,47}");
    private static final Pattern FIELD = Pattern.compile("[A-Za-z]\\w{0,47}");
    private static final int MOST_FIELDS = 64;

    /** Names that an expression may use without their being fields. */
    static final Set<String> TYPE_NAMES =
            Set.of("int", "uint", "double", "bool", "string", "bytes", "list", "map", "type", "null_type", "dyn");

    private static final Set<String> KEYWORDS = Set.of(
            "true false null in as break const continue else for function if import let loop package namespace return var void while"
                    .split(" "));

    private Syntax() {}

    /** Returns the name of a step or an agent. Such names go into ids, branches and file names. */
    static String name(String name, FilePosition place) {
        if (!NAME.matcher(name).matches()) {
            throw place.invalid(
                    Limits.quote(name) + " cannot be a name.",
                    "Start with a letter, and use at most 48 letters, digits, - and _ (24 if any is outside ASCII).");
        }
        return name;
    }

    static String identifier(String name, FilePosition place) {
        if (!FIELD.matcher(name).matches()) {
            throw place.invalid(
                    Limits.quote(name) + " cannot be a field's name.",
                    "Start with a letter, and use at most 48 ASCII letters, digits and _.");
        }
        return name;
    }

    static String fieldName(String name, FilePosition place) {
        if (TYPE_NAMES.contains(name)
                || KEYWORDS.contains(name)
                || name.equals(Field.FAILURE)
                || name.equals(Field.HAPPENED)) {
            throw place.invalid(
                    "The name " + name + " is reserved.", "Call the field something else, such as " + name + "_value.");
        }
        return identifier(name, place);
    }

    static List<Field> fields(YamlValue mapping, boolean withDefaults) {
        List<Field> fields = new ArrayList<>();
        entries(mapping, MOST_FIELDS, "fields").forEach((name, value) -> {
            boolean full = withDefaults && value.isMapping();
            YamlValue typeName =
                    full ? value.withKeys("type", "default", "description").get("type") : value;
            Type type = typeName.place().blame(() -> Type.named(typeName.text()));
            Object fallback = full
                    ? value.get("default")
                            .map(given -> fallback(name, type, given))
                            .orElse(null)
                    : null;
            fields.add(new Field(fieldName(name, mapping.placeOfKey(name)), type, mapping.placeOfKey(name), fallback));
        });
        return List.copyOf(fields);
    }

    static Map<String, YamlValue> entries(YamlValue mapping, int most, String what) {
        Map<String, YamlValue> entries = mapping.entries();
        atMost(entries.size(), most, what, mapping.place());
        return entries;
    }

    static List<YamlValue> items(YamlValue list, int most, String what) {
        List<YamlValue> items = list.items();
        atMost(items.size(), most, what, list.place());
        return items;
    }

    static void atMost(long count, int most, String what, FilePosition place) {
        if (count > most) {
            throw place.invalid(
                    "There are " + count + " " + what + " here, and the limit is " + most + ".",
                    "Use fewer, or split the workflow.");
        }
    }

    static int count(YamlValue number, int most) {
        if (number.integer() < 1 || number.integer() > most) {
            throw number.place()
                    .invalid(number.integer() + " is out of range.", "Give a number from 1 to " + most + ".");
        }
        return number.integer();
    }

    private static Object fallback(String name, Type type, YamlValue given) {
        Optional<Object> value = given.isList()
                ? type.fit(given.texts().stream()
                        .map(text -> type.item().fitTyped(text).orElse(null))
                        .toList())
                : type.fitTyped(given.text());
        return value.orElseThrow(() -> NotAppliedException.invalid(
                "The default of " + name + " is not of the type " + type + ".", "Change the default or the type."));
    }
}
