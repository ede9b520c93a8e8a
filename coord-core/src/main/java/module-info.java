/** The protocols of coord, over any store. It is open so that Jackson can read and write its records. */
open module dev.coord.core {
    requires transitive dev.coord.api;
    requires com.fasterxml.jackson.databind;
    requires com.github.benmanes.caffeine;
    requires org.slf4j;
}
