/**
 * Workflow files, their validator and their runner. It is open so that Jackson can read and write its records.
 *
 * <p>CEL's jars share packages, so they cannot be modules. They belong on the class path, where this module finds them.
 */
open module dev.coord.workflow {
    requires transitive dev.coord.runtime;
    requires com.fasterxml.jackson.databind;
    requires dev.coord.git;
    requires org.eclipse.jgit;

    exports dev.coord.workflow;
    exports dev.coord.workflow.operations to
            dev.coord.cli;
}
