package dev.coord.runtime.operations;

import static dev.coord.runtime.catalogue.Param.Form.POSITIONAL;

import dev.coord.Outcome;
import dev.coord.Token;
import dev.coord.core.transfer.StoreSummary;
import dev.coord.runtime.StoreFiles;
import dev.coord.runtime.catalogue.Call;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code coord store}. */
final class StoreOperations {
    record Export(
            @Param(value = "Where to write it.", form = POSITIONAL)
            Path file,

            @Param("First stop this store from taking any further change, for a move.")
            boolean seal) {}

    record Import(
            @Param(value = "An export.", form = POSITIONAL) Path file) {}

    record Recover(
            @Param("The highest token or revision that another machine has seen.") @Nullable
            Token above) {}

    record Used(String store) {}

    private StoreOperations() {}

    static List<Operation<?, ?>> all() {
        return List.of(
                Operation.named("store export", "Write every record and event to a file.")
                        .answers(Export.class, StoreOperations::export)
                        .text(summary -> text("Exported", summary)),
                Operation.named("store import", "Fill an empty store from an export.")
                        .does(Import.class, (call, in) -> {
                            call.progress("Importing " + in.file.getFileName());
                            return Outcome.ok(call.agent().store().restore(in.file));
                        })
                        .text(summary -> text("Imported", summary)),
                Operation.named("store verify", "Read the whole store, and report any damage.")
                        .answers(call -> call.agent().store().verify())
                        .with(Operation.Trait.READ_ONLY)
                        .text(summary -> text("Verified", summary)),
                Operation.named(
                                "store recover",
                                "Go on after a failover or a restore: raise the tokens, end all grants, record what has landed.")
                        .does(Recover.class, (call, in) -> {
                            call.progress("Recovering the store");
                            return Outcome.ok(call.agent().store().recover(in.above == null ? 0 : in.above.value()));
                        })
                        .text(done -> "Tokens now start above " + done.revision() + ". Grants ended: "
                                + done.grantsEnded() + ". Tasks found landed: "
                                + done.tasksLanded().size() + "."),
                Operation.named("store use", "Make this the store of every process here that names none.")
                        .answers(call -> new Used(call.agent().store().use()))
                        .text(used -> "This repository uses " + used.store + "."));
    }

    private static StoreSummary export(Call call, Export in) {
        call.progress("Exporting to " + in.file.getFileName());
        StoreFiles store = call.agent().store();
        return in.seal ? store.sealAndExport(in.file) : store.export(in.file);
    }

    private static String text(String done, StoreSummary summary) {
        return done + " " + summary.records() + " records and " + summary.events() + " events, at revision "
                + summary.revision() + ".";
    }
}
