/** A store that is only a ref on a Git remote. */
module dev.coord.store.git {
    requires transitive dev.coord.api;
    requires dev.coord.git;

    exports dev.coord.store.git;

    provides dev.coord.spi.store.StoreProvider with
            dev.coord.store.git.GitStoreProvider;
}
