package dev.coord.spi.repository;

import java.util.Optional;

/** What claims need to know of a repository's files, to read a pattern as its author meant it. */
public interface RepositoryPaths {
    /** For claims with no repository: no path is a directory, and no absolute path is inside. */
    RepositoryPaths NONE = new RepositoryPaths() {
        @Override
        public Optional<String> relativize(String absolutePath) {
            return Optional.empty();
        }

        @Override
        public boolean isDirectory(String path) {
            return false;
        }
    };

    /** Returns an absolute path, written with {@code /}, relative to the root of the checkout that it is in. */
    Optional<String> relativize(String absolutePath);

    /** Returns whether a path relative to the root is an existing directory. */
    boolean isDirectory(String path);
}
