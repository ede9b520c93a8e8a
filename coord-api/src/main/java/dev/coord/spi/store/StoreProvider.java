package dev.coord.spi.store;

import java.nio.file.Path;

/**
 * Opens stores by URL. Register one with {@link java.util.ServiceLoader}, and every door of coord can use it.
 *
 * <p>You may implement this interface: a later release adds only default methods.
 */
public interface StoreProvider {
    /** Returns how this provider's URLs begin, such as {@code file:}. */
    String urlPrefix();

    /** Returns a URL that names the same store from any directory, for a child process in a worktree. */
    default String absolute(String url, Path workingDirectory) {
        return url;
    }

    /**
     * Opens the store at a URL that starts with {@link #urlPrefix()}. No message or exception may repeat a password.
     *
     * @param namespace keeps apart projects that share one store; {@code default} unless the user chose one
     * @param workingDirectory what a relative path in the URL is relative to
     */
    Store open(String url, String namespace, Path workingDirectory);
}
