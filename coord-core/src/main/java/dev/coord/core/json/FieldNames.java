package dev.coord.core.json;

import com.fasterxml.jackson.databind.PropertyNamingStrategy;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.AnnotatedField;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import dev.coord.claim.ClaimInfo;
import dev.coord.message.Message;
import dev.coord.task.Branch;
import dev.coord.task.Task;
import dev.coord.watch.Incident;
import java.util.Map;

/** The few components with another name in JSON: what Java reads as {@code task.id()} is {@code "task"} in every object. */
final class FieldNames extends PropertyNamingStrategy {
    private static final Map<Class<?>, Map<String, String>> RENAMED = Map.of(
            Task.class, Map.of("id", "task"),
            ClaimInfo.class, Map.of("id", "claim"),
            Message.class, Map.of("id", "message"),
            Incident.class, Map.of("id", "incident"),
            Branch.class, Map.of("name", "branch"));

    @Override
    public String nameForField(MapperConfig<?> config, AnnotatedField field, String name) {
        return inJson(field, name);
    }

    @Override
    public String nameForGetterMethod(MapperConfig<?> config, AnnotatedMethod accessor, String name) {
        return inJson(accessor, name);
    }

    @Override
    public String nameForConstructorParameter(MapperConfig<?> config, AnnotatedParameter parameter, String name) {
        return inJson(parameter, name);
    }

    private static String inJson(AnnotatedMember member, String name) {
        return RENAMED.getOrDefault(member.getDeclaringClass(), Map.of()).getOrDefault(name, name);
    }
}
