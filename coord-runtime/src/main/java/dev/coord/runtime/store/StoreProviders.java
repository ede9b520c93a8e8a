package dev.coord.runtime.store;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreProvider;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Collectors;

/** Finds the provider of a URL on the class path or module path. */
public final class StoreProviders {
    private StoreProviders() {}

    /** Opens the store at a URL, whose relative paths start from {@code directory}. */
    public static Store open(String url, String namespace, Path directory) {
        return serving(url).open(url, Limits.name("namespace", namespace), directory);
    }

    static StoreProvider serving(String url) {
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
