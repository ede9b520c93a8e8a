/** The doors onto coord. It is open so that the catalogue can read its records. */
open module dev.coord.cli {
    requires com.fasterxml.jackson.databind;
    requires dev.coord.git;
    requires dev.coord.runtime;
    requires info.picocli;
    requires java.management;
    requires org.slf4j;
}
