/** A harness needs one module. */
module example.fleet {
    requires dev.coord.runtime;
}
