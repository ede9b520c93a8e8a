package dev.coord.runtime.operations;

import static dev.coord.runtime.catalogue.Operation.Trait.READ_ONLY;
import static dev.coord.runtime.catalogue.Operation.Trait.TOOL;
import static dev.coord.runtime.catalogue.Param.Form.POSITIONAL;
import static dev.coord.runtime.catalogue.TextTable.cells;

import dev.coord.Outcome;
import dev.coord.Token;
import dev.coord.claim.Claim;
import dev.coord.claim.ClaimCheck;
import dev.coord.claim.ClaimId;
import dev.coord.claim.ClaimInfo;
import dev.coord.claim.ClaimRequest;
import dev.coord.claim.Overlap;
import dev.coord.lease.Lease;
import dev.coord.runtime.catalogue.Call;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.runtime.catalogue.TextTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code coord claim}. */
final class ClaimOperations {
    static final String PATTERNS = "Paths or globs, relative to the repository's root.";
    static final String COMPONENTS = "A component from coord.yaml, whose patterns count too.";
    static final String CLAIM = "The claim's id.";
    static final String TTL = "How long it lasts; 30m by default.";

    record Declare(
            @Param(value = PATTERNS, form = POSITIONAL) List<String> patterns,
            @Param(COMPONENTS) List<String> component,
            @Param("Refuse every other holder's overlap.") boolean exclusive,
            @Param(TTL) @Nullable Duration ttl) {}

    record Ask(
            @Param(value = PATTERNS, form = POSITIONAL) List<String> patterns,
            @Param(COMPONENTS) List<String> component) {}

    record Renew(
            @Param(value = CLAIM, form = POSITIONAL) ClaimId claim,
            @Param(TTL) @Nullable Duration ttl) {}

    record Release(@Param(value = CLAIM, form = POSITIONAL) ClaimId claim) {}

    record Granted(
            ClaimId claim,
            String agent,
            List<String> patterns,
            boolean exclusive,
            Token token,
            @Nullable Instant expiresAt,
            List<Overlap> overlaps,
            List<ClaimInfo> lapsed) {}

    record ClaimList(List<ClaimInfo> claims) {}

    private ClaimOperations() {}

    static List<Operation<?, ?>> all() {
        return List.of(
                Operation.named("claim declare", "Say which paths you will change, and learn who else will.")
                        .does(Declare.class, ClaimOperations::declare)
                        .with(TOOL)
                        .text(granted -> lines(
                                Stream.of("Claimed " + String.join(", ", granted.patterns) + " as " + granted.claim
                                        + "."),
                                describe(granted.overlaps),
                                lapsed(granted.lapsed))),
                Operation.named("claim check", "Show who else claims these paths.")
                        .answers(
                                Ask.class,
                                (call, in) -> call.agent()
                                        .claims()
                                        .check(new ClaimRequest(in.patterns, in.component, false, Lease.DEFAULT_TTL)))
                        .with(TOOL, READ_ONLY)
                        .text(ClaimOperations::text),
                Operation.named("claim renew", "Extend one of your claims.")
                        .does(
                                Renew.class,
                                (call, in) -> call.agent()
                                        .claims()
                                        .renew(in.claim, in.ttl == null ? Lease.DEFAULT_TTL : in.ttl)),
                Operation.named("claim release", "Give up one of your claims.")
                        .does(Release.class, ClaimOperations::release)
                        .with(TOOL)
                        .text(claim -> "Released " + claim.id() + "."),
                Operation.named("claim list", "List the live claims.")
                        .answers(call -> new ClaimList(call.agent().claims().list()))
                        .with(TOOL, READ_ONLY)
                        .text(list -> table(list.claims)));
    }

    static String table(List<ClaimInfo> claims) {
        return TextTable.of(
                claims,
                "No live claims.",
                "CLAIM AGENT TASK KIND EXPIRES PATTERNS",
                claim -> cells(
                        claim.id(),
                        claim.agent(),
                        claim.task(),
                        claim.exclusive() ? "exclusive" : "advisory",
                        claim.expiresAt() == null ? "on landing" : claim.expiresAt(),
                        claim.patterns()));
    }

    /** Returns a sentence for each overlap. */
    static Stream<String> describe(List<Overlap> overlaps) {
        return overlaps.stream()
                .map(overlap -> overlap.requested() + " overlaps " + overlap.pattern() + ", which " + overlap.agent()
                        + " claims" + (overlap.exclusive() ? " exclusively" : "") + ": both cover " + overlap.example()
                        + ".");
    }

    private static Outcome<Granted> declare(Call call, Declare in) {
        Duration ttl = in.ttl == null ? Lease.DEFAULT_TTL : in.ttl;
        return call.agent()
                .claims()
                .declare(new ClaimRequest(in.patterns, in.component, in.exclusive, ttl))
                .map(claim -> {
                    if (!claim.isHeld()) {
                        // The first answer to a repeated request, which has ended; or a claim that is about to.
                        claim.renew(ttl).orElseThrow();
                    }
                    ClaimInfo info = claim.info();
                    call.heldGrants()
                            .ifPresent(heldGrants -> heldGrants.keep(
                                    info.id(),
                                    claim.keepAlive(
                                            call.coord().settings().work().maxHold(), lost -> {})));
                    return new Granted(
                            info.id(),
                            info.agent(),
                            info.patterns(),
                            info.exclusive(),
                            info.token(),
                            info.expiresAt(),
                            claim.overlaps(),
                            claim.lapsed());
                });
    }

    private static Outcome<ClaimInfo> release(Call call, Release in) {
        return call.heldGrants()
                .flatMap(heldGrants -> heldGrants.take(in.claim, Claim.class))
                .map(Claim::release)
                .orElseGet(() -> call.agent().claims().release(in.claim));
    }

    private static String text(ClaimCheck check) {
        return lines(
                check.overlaps().isEmpty() ? Stream.of("No overlaps.") : describe(check.overlaps()),
                check.conceptHints().stream()
                        .map(hint ->
                                hint.agent() + " also works on " + hint.concept() + ", in " + hint.pattern() + "."),
                lapsed(check.lapsed()));
    }

    private static Stream<String> lapsed(List<ClaimInfo> claims) {
        return claims.stream()
                .map(claim ->
                        "Your claim " + claim.id() + " on " + String.join(", ", claim.patterns()) + " has lapsed.");
    }

    private static String lines(Stream<String> first, Stream<String> second, Stream<String> third) {
        return Stream.concat(first, Stream.concat(second, third)).collect(Collectors.joining("\n"));
    }
}
