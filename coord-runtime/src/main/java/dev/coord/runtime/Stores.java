package dev.coord.runtime;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.runtime.store.StoreAddress;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreProvider;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Collectors;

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
        return provider(url).open(url, Limits.name("namespace", namespace), workingDirectory);
    }

    static StoreProvider provider(String url) {
        List<StoreProvider> providers = ServiceLoader.load(StoreProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
        return providers.stream()
                .filter(provider -> url.startsWith(provider.urlPrefix()))
                .max(Comparator.comparingInt(provider -> provider.urlPrefix().length()))
                // Only the scheme is repeated, since the rest may hold a password.
                .orElseThrow(() -> NotAppliedException.invalid(
                        "No store serves URLs that start with " + Limits.quote(url.replaceFirst("(?s)([:+@]).*", "$1"))
                                + ".",
                        "Use one of "
                                + providers.stream()
                                        .map(StoreProvider::urlPrefix)
                                        .sorted()
                                        .collect(Collectors.joining(", "))
                                + " or put your store's jar on COORD_CLASSPATH."));
    }
}
