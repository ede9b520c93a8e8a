package dev.coord.testkit.contract;

import dev.coord.spi.store.Store;

/**
 * The place where one store's data lives, such as a directory or a namespace in a database.
 *
 * <p>You may implement this interface: a later release adds only default methods.
 */
@FunctionalInterface
public interface StoreSite {
    /** Opens another client of the data, as a new process would. The suite closes it. */
    Store connect() throws Exception;

    /** Removes the data, once every client is closed. */
    default void remove() throws Exception {}
}
