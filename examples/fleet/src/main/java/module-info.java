/** A harness needs one module. It opens the package of the records that are a task's data or result. */
module example.fleet {
    requires dev.coord.runtime;

    opens example;
}
