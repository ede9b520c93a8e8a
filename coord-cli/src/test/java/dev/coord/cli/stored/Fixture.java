package dev.coord.cli.stored;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What one release has stored: {@code export.jsonl}, and {@code stores.zip} with all else that {@link Shop} left. */
record Fixture(Path directory) {
    static final Path ALL = Path.of("src", "test", "resources", "stored").toAbsolutePath();

    static List<Fixture> all() {
        return Stream.of(ALL.toFile().listFiles())
                .sorted()
                .map(file -> new Fixture(file.toPath()))
                .toList();
    }

    /** Makes a fixture with this build. An existing one is never written again. */
    static void make(String name, Path scratch) throws IOException {
        new Shop(scratch).make();
        Fixture fixture = new Fixture(Files.createDirectory(ALL.resolve(name)));
        Files.move(scratch.resolve("export.jsonl"), fixture.export());
        try (FileSystem zip = FileSystems.newFileSystem(fixture.zip(), Map.of("create", true))) {
            copy(scratch, zip.getPath("/"));
        }
    }

    Path export() {
        return directory.resolve("export.jsonl");
    }

    /** Returns the export's lines that have a field, read with none of coord's code. */
    List<JsonNode> lines(String field) throws IOException {
        return new ObjectMapper()
                .readerFor(JsonNode.class).<JsonNode>readValues(Files.readString(export())).readAll().stream()
                        .filter(line -> line.has(field))
                        .toList();
    }

    /** Unpacks it, and tells Git where the worktrees are now. */
    ScratchRepository unpack(Path root) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(zip())) {
            copy(zip.getPath("/"), root);
        }
        ScratchRepository repo = ScratchRepository.at(root.resolve("repo"));
        try (Stream<Path> files = Files.walk(repo.path().resolve(".worktrees"))) {
            files.filter(file -> file.endsWith(".git"))
                    .forEach(link ->
                            repo.git("worktree", "repair", link.getParent().toString()));
        }
        return repo;
    }

    /** Runs the stored schema in an empty database, and copies in the stored rows, which are the same in every one. */
    static String load(Path root, String schema, String url) throws IOException, SQLException {
        try (Connection from = DriverManager.getConnection("jdbc:sqlite:" + root.resolve("store.db"));
                Connection to = DriverManager.getConnection(url);
                Statement reading = from.createStatement();
                Statement making = to.createStatement()) {
            for (String step : Files.readString(root.resolve(schema)).split("\n\n", -1)) {
                making.execute(step);
            }
            to.setAutoCommit(false);
            for (String table : List.of("coord_head", "coord_record", "coord_event")) {
                try (ResultSet row = reading.executeQuery("SELECT * FROM " + table)) {
                    copyRows(row, to, table);
                }
            }
            to.commit();
        }
        return url;
    }

    private static void copyRows(ResultSet row, Connection to, String table) throws SQLException {
        int columns = row.getMetaData().getColumnCount();
        try (PreparedStatement insert =
                to.prepareStatement("INSERT INTO " + table + " VALUES (?" + ", ?".repeat(columns - 1) + ")")) {
            while (row.next()) {
                for (int column = 1; column <= columns; column++) {
                    insert.setObject(column, row.getObject(column));
                }
                insert.execute();
            }
        }
    }

    private Path zip() {
        return directory.resolve("stores.zip");
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, to.resolve(from.relativize(file).toString()));
            }
        }
    }

    @Override
    public String toString() {
        return directory.getFileName().toString();
    }
}
