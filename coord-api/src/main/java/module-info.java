/** The interfaces, values and SPI of coord. */
module dev.coord.api {
    requires transitive org.jspecify;

    exports dev.coord;
    exports dev.coord.claim;
    exports dev.coord.event;
    exports dev.coord.flag;
    exports dev.coord.lease;
    exports dev.coord.message;
    exports dev.coord.queue;
    exports dev.coord.spi;
    exports dev.coord.spi.alert;
    exports dev.coord.spi.repository;
    exports dev.coord.spi.store;
    exports dev.coord.spi.worktree;
    exports dev.coord.task;
    exports dev.coord.watch;
    exports dev.coord.work;
}
