package dev.coord.store.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreProvider;
import java.net.URI;
import java.nio.file.Path;
import java.util.UUID;

/**
 * Opens {@code file:DIR}, where {@code DIR} is a plain path and {@code file:///DIR} is a URI with its escapes. A
 * namespace other than {@code default} is a store of its own, under {@code DIR/namespaces}.
 */
public final class FileStoreProvider implements StoreProvider {
    private static final String PREFIX = "file:";

    /** Creates the provider, as {@link java.util.ServiceLoader} does. */
    public FileStoreProvider() {}

    private static Path directoryOf(String url, String namespace, Path workingDirectory) {
        Path directory = workingDirectory.resolve(pathOf(url));
        return namespace.equals("default")
                ? directory
                : directory.resolve("namespaces").resolve(nameOf(Limits.name("namespace", namespace)));
    }

    @Override
    public String urlPrefix() {
        return PREFIX;
    }

    @Override
    public String absolute(String url, Path workingDirectory) {
        return PREFIX + workingDirectory.resolve(pathOf(url));
    }

    @Override
    public Store open(String url, String namespace, Path workingDirectory) {
        return FileStore.open(directoryOf(url, namespace, workingDirectory));
    }

    private static Path pathOf(String url) {
        String hint = "Give one such as file:/var/lib/coord.";
        if (!url.startsWith(PREFIX) || url.substring(PREFIX.length()).isBlank()) {
            throw NotAppliedException.invalid("The store's URL names no directory.", hint);
        }
        try {
            return url.startsWith("file://") ? Path.of(URI.create(url)) : Path.of(url.substring(PREFIX.length()));
        } catch (IllegalArgumentException e) {
            // The URL is not repeated, since one with a host may hold a password.
            throw NotAppliedException.invalid("The store's URL is not that of a local directory.", hint);
        }
    }

    /** Any other name is hashed, so that none leaves the directory or meets another where case is folded. */
    private static String nameOf(String namespace) {
        return namespace.matches("[a-z0-9][a-z0-9_-]{0,63}")
                ? namespace
                : "_" + UUID.nameUUIDFromBytes(namespace.getBytes(UTF_8));
    }
}
