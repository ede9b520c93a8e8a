package dev.coord.cli.stored;

import com.fasterxml.jackson.databind.JavaType;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.coord.Id;
import dev.coord.Token;
import dev.coord.core.engine.Row;
import dev.coord.core.engine.Table;
import dev.coord.core.json.Json;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The kinds of record that coord stores. */
public final class Tables {
    private Tables() {}

    /** Returns the type of each table's records, from every constant that names one. */
    public static Map<String, Class<?>> all() throws IllegalAccessException {
        Map<String, Class<?>> tables = new TreeMap<>();
        for (JavaClass type : new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dev.coord.core", "dev.coord.runtime", "dev.coord.workflow")) {
            for (JavaField declared : type.getFields()) {
                if (declared.getModifiers().contains(JavaModifier.STATIC)
                        && (declared.getRawType().isEquivalentTo(Table.class)
                                || declared.getRawType().isEquivalentTo(Row.class))) {
                    Field field = declared.reflect();
                    field.setAccessible(true);
                    Row<?> row = field.get(null) instanceof Table<?> table ? table.at() : (Row<?>) field.get(null);
                    tables.put(row.key().text().replaceFirst("/.*", ""), row.type());
                }
            }
        }
        return tables;
    }

    /** Returns the path of each field that a record may have, and of each word that a field may hold. */
    public static List<String> fields(Class<?> type) {
        return fields("value", Json.mapper().constructType(type))
                .map(path -> path.replaceFirst("^value\\.", ""))
                .toList();
    }

    private static Stream<String> fields(String path, JavaType type) {
        if (type.isContainerType()) {
            return fields(path + "[]", type.getContentType());
        }
        if (type.isEnumType()) {
            return Stream.of(type.getRawClass().getEnumConstants())
                    .map(constant -> path + "=" + Json.word((Enum<?>) constant));
        }
        if (!type.isRecordType() || type.isTypeOrSubTypeOf(Id.class) || type.hasRawClass(Token.class)) {
            return Stream.of(path);
        }
        return Json.mapper().getSerializationConfig().introspect(type).findProperties().stream()
                .flatMap(property -> fields(path + "." + property.getName(), property.getPrimaryType()));
    }
}
