package dev.coord.workflow.definition;

import dev.coord.runtime.yaml.Place;
import dev.coord.runtime.yaml.YamlValue;

/** A name or an expression, and where it stands. */
public record Text(String value, Place place) {
    static Text of(YamlValue scalar) {
        return new Text(scalar.text(), scalar.place());
    }
}
