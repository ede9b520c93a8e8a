package dev.coord.workflow.definition;

import dev.coord.runtime.yaml.FilePosition;
import dev.coord.runtime.yaml.YamlValue;

/** A name or an expression, and where it stands. */
public record LocatedText(String value, FilePosition place) {
    static LocatedText of(YamlValue scalar) {
        return new LocatedText(scalar.text(), scalar.place());
    }
}
