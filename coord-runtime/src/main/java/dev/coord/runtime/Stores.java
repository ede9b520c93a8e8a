package dev.coord.runtime;

import dev.coord.runtime.store.StoreAddress;
import dev.coord.runtime.store.StoreProviders;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreProvider;
import java.nio.file.Path;

/** Opens a store by its URL, through the {@link StoreProvider}s on the class path or module path. */
public final class Stores {
    /** The namespace when none is chosen. */
    public static final String DEFAULT_NAMESPACE = StoreAddress.DEFAULT_NAMESPACE;

    private Stores() {}

    /**
     * Opens {@code file:DIR}, {@code jdbc:…}, {@code git+URL} or a custom store's URL.
     *
     * @param workingDirectory what a relative path in the URL is relative to
     */
    public static Store open(String url, String namespace, Path workingDirectory) {
        return StoreProviders.open(url, namespace, workingDirectory);
    }
}
