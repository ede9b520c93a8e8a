package dev.coord.store.jdbc;

import java.nio.file.Path;

class H2Test extends DatabaseTest {
    @Override
    String start(Path directory) {
        return "jdbc:h2:" + directory.resolve("coord");
    }
}
