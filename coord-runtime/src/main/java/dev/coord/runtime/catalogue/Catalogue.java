package dev.coord.runtime.catalogue;

import dev.coord.runtime.GitCoord;
import dev.coord.runtime.Toolbox;
import java.util.List;
import java.util.stream.Stream;

/** A list of operations. */
public record Catalogue(List<Operation<?, ?>> operations) {
    public Catalogue {
        operations = List.copyOf(operations);
    }

    /** Returns this catalogue with more operations. */
    public Catalogue with(List<Operation<?, ?>> more) {
        return new Catalogue(Stream.concat(operations.stream(), more.stream()).toList());
    }

    /** Offers those of its operations that are tools to an agent. */
    public Toolbox toolbox(GitCoord coord, String agentName) {
        return new CatalogueTools(this, coord, agentName);
    }
}
