package dev.coord.store.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocationTest {
    @TempDir
    Path dir;

    private final StoreProvider provider =
            ServiceLoader.load(StoreProvider.class).findFirst().orElseThrow();

    @Test
    void relativePathAbsolutePathAndUriNameOneStore() {
        Path target = dir.resolve("a b%20");
        for (String url :
                List.of("file:a b%20", "file:" + target, target.toUri().toString())) {
            try (Store store = provider.open(url, "default", dir)) {
                Counting.increment(store, 0);
            }
        }

        assertThat(Counting.verify(target)).isEqualTo(3);
    }

    @Test
    void namespacesAreApartAndStayInsideTheDirectory() {
        for (String namespace : List.of("default", "a", "A", "..", "../../x", "a/b", "\u00e9".repeat(120))) {
            try (Store store = provider.open("file:s", namespace, dir)) {
                assertThat(Counting.increment(store, 0)).as(namespace).isEqualTo(1);
            }
        }

        assertThat(dir.toFile().list()).containsExactly("s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"file:", "file: ", "file://me:secret@example.invalid/x", "file:a\0secret"})
    void urlOfNoLocalDirectoryIsInvalid(String url) {
        assertThatThrownBy(() -> provider.open(url, "default", dir))
                .isInstanceOfSatisfying(
                        NotAppliedException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID))
                .hasMessageNotContaining("secret");
    }

    @Test
    void fileInTheDirectorysPlaceIsNamedAndKept() throws Exception {
        Path file = Files.writeString(dir.resolve("notes"), "mine");

        assertThatThrownBy(() -> FileStore.open(file))
                .isInstanceOf(NotAppliedException.class)
                .hasMessageContaining(file.toString());
        assertThat(file).hasContent("mine");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nfs", "nfs4", "cifs", "smb3", "smbfs", "fuse.sshfs", "9p", "lustre", "ceph"})
    void networkFileSystemPointsToPostgresql(String type) {
        assertThat(NetworkFileSystems.warningFor(dir, type).orElseThrow()).contains(type, "PostgreSQL");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ext4", "xfs", "btrfs", "zfs", "apfs", "overlay", "tmpfs", "NTFS", "fuseblk"})
    void localFileSystemDrawsNoWarning(String type) {
        assertThat(NetworkFileSystems.warningFor(dir, type)).isEmpty();
    }

    @Test
    void directoryThatIsYetToBeMadeIsJudgedByItsParent() {
        assertThat(FileStore.networkWarning(dir.resolve("a/b"))).isEmpty();
        assertThat(dir).isEmptyDirectory();
    }
}
