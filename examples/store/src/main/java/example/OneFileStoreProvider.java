package example;

import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreProvider;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.InstantSource;

/** Opens {@code onefile:PATH}. The file in {@code META-INF/services} is how coord finds this class. */
public final class OneFileStoreProvider implements StoreProvider {
    @Override
    public String urlPrefix() {
        return "onefile:";
    }

    @Override
    public String absolute(String url, Path workingDirectory) {
        return urlPrefix() + pathOf(url, workingDirectory);
    }

    /** A namespace is any line of text, so it is encoded before it goes into a file's name. */
    @Override
    public Store open(String url, String namespace, Path workingDirectory) {
        String suffix = "." + URLEncoder.encode(namespace, StandardCharsets.UTF_8);
        return new OneFileStore(Path.of(pathOf(url, workingDirectory) + suffix), InstantSource.system());
    }

    private Path pathOf(String url, Path workingDirectory) {
        return workingDirectory.resolve(url.substring(urlPrefix().length()));
    }
}
