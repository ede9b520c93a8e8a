package dev.coord.store.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells a network file system by the type that the OS gives its mount. */
final class NetworkFileSystems {
    private static final Pattern TYPES = Pattern.compile(
            "(fuse\\.)?(nfs\\d*|cifs|smb\\w*|afpfs|afs|webdav|davfs\\d*|9p|virtiofs|vboxsf|ceph\\S*|glusterfs|lustre"
                    + "|gpfs|beegfs|sshfs|s3fs|gcsfuse|juicefs|rclone)",
            Pattern.CASE_INSENSITIVE);

    private NetworkFileSystems() {}

    static Optional<String> warningFor(Path directory) {
        Path existing = directory.toAbsolutePath();
        while (existing.getParent() != null && !Files.exists(existing)) {
            existing = existing.getParent();
        }
        try {
            return warningFor(directory, Files.getFileStore(existing).type());
        } catch (IOException e) {
            return Optional.of("The file system of " + directory + " is unknown (" + e.getMessage()
                    + "). If it is on a network, use PostgreSQL in place of the file store.");
        }
    }

    static Optional<String> warningFor(Path directory, String type) {
        return TYPES.matcher(type).matches()
                ? Optional.of(directory + " is on a network file system (" + type
                        + "), where the file store cannot keep two machines from granting the same thing."
                        + " Use PostgreSQL: --store jdbc:postgresql://HOST/DATABASE")
                : Optional.empty();
    }
}
