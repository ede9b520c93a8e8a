package dev.coord.cli;

import dev.coord.Outcome;
import dev.coord.cli.demo.DemoOperation;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.catalogue.Catalogue;
import dev.coord.runtime.catalogue.Operation;
import java.nio.file.Path;
import java.util.List;

/** What the command line offers: the standard operations, and the doors and programs that only it has. */
final class Commands {
    record Written(Path file) {}

    private Commands() {}

    static Catalogue catalogue() {
        return new Catalogue(
                        List.of(
                                Operation.of(
                                                "init",
                                                "Write a starter coord.yaml.",
                                                Operation.None.class,
                                                (call, in) -> Outcome.ok(new Written(GitCoord.init(call.directory()))))
                                        .text(
                                                written -> "Wrote " + written.file
                                                        + ".\nCheck its queue.checks, then commit it: the merger reads it from the target's tip.")))
                .with(Catalogue.standard().operations())
                .with(List.of(DemoOperation.get()));
    }
}
