package dev.coord.runtime.operations;

import dev.coord.git.hook.HookStatus;
import dev.coord.git.hook.Hooks;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.catalogue.Call;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.runtime.catalogue.TextTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code coord hooks}. */
final class HookOperations {
    static final String BARE = "A bare repository that others push to, in place of this one.";

    record Install(
            @Param(BARE) @Nullable Path bare,

            @Param("A branch to guard; by default the target.")
            List<String> target) {}

    record Where(@Param(BARE) @Nullable Path bare) {}

    private HookOperations() {}

    static List<Operation<?, ?>> all() {
        return List.of(
                Operation.named("hooks install", "Have Git refuse any move of the target but the merger's.")
                        .answers(Install.class, HookOperations::install)
                        .text(HookOperations::text),
                Operation.named("hooks remove", "Remove coord's Git hooks.")
                        .answers(Where.class, (call, in) -> hooks(call, in.bare).remove())
                        .text(HookOperations::text),
                Operation.named("hooks status", "Show what the hooks guard, and who has overridden them.")
                        .answers(Where.class, (call, in) -> hooks(call, in.bare).status())
                        .with(Operation.Trait.READ_ONLY)
                        .text(HookOperations::text));
    }

    private static HookStatus install(Call call, Install in) {
        Hooks hooks = hooks(call, in.bare);
        if (!in.target.isEmpty()) {
            return hooks.install(in.target.toArray(String[]::new));
        }
        // On a server there may be no clone whose settings name the target.
        boolean onServer =
                in.bare != null && GitCoord.checkoutAround(call.directory()).isEmpty();
        return hooks.install(
                onServer
                        ? GitCoord.targetOfBare(Objects.requireNonNull(in.bare))
                        : call.agent().queue().target());
    }

    private static Hooks hooks(Call call, @Nullable Path bare) {
        return bare == null ? call.coord().hooks() : Hooks.ofBare(bare);
    }

    private static String text(HookStatus status) {
        String guarded = status.targets().isEmpty()
                ? "No branch is guarded."
                : "Only the merger moves " + String.join(", ", status.targets()) + ", by "
                        + String.join(" and ", status.hooks()) + " in " + status.directory() + ".";
        String overrides = TextTable.of(
                status.overrides(),
                "",
                "OVERRIDDEN BY TARGET REASON",
                move -> TextTable.cells(move.at(), move.user(), move.target(), move.reason()));
        return (guarded + "\n" + overrides).strip();
    }
}
