/** The default store: a journal that the processes of one machine share. */
module dev.coord.store.file {
    requires transitive dev.coord.api;

    exports dev.coord.store.file;

    provides dev.coord.spi.store.StoreProvider with
            dev.coord.store.file.FileStoreProvider;
}
