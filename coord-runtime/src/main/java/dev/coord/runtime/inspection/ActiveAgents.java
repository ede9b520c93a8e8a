package dev.coord.runtime.inspection;

import dev.coord.core.claim.ClaimRules;
import dev.coord.core.engine.Tx;
import dev.coord.core.lease.LeaseRules;
import dev.coord.lease.Grant;
import dev.coord.lease.Resource;
import dev.coord.runtime.overview.Presence;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** Who is active, as the live grants and claims show it. */
final class ActiveAgents {
    private ActiveAgents() {}

    static List<Presence> read(Tx tx) {
        List<Grant> grants = Stream.of(Resource.Kind.BRANCH, Resource.Kind.MERGER, Resource.Kind.PRESENCE)
                .flatMap(kind -> LeaseRules.list(tx, kind).stream())
                .toList();
        Map<String, Instant> until = new TreeMap<>();
        BinaryOperator<Instant> later = BinaryOperator.maxBy(Comparator.naturalOrder());
        grants.forEach(grant -> until.merge(grant.agent(), grant.expiresAt(), later));
        ClaimRules.list(tx)
                .forEach(claim -> Optional.ofNullable(claim.expiresAt())
                        .ifPresent(end -> until.merge(claim.agent(), end, later)));
        return until.entrySet().stream()
                .map(agent -> {
                    List<Grant> leases = grants.stream()
                            .filter(grant -> grant.agent().equals(agent.getKey())
                                    && grant.resource().kind() == Resource.Kind.BRANCH)
                            .toList();
                    return new Presence(
                            agent.getKey(),
                            tx.repository(),
                            leases.stream()
                                    .flatMap(lease -> Stream.ofNullable(lease.task()))
                                    .toList(),
                            leases.stream()
                                    .map(lease -> lease.resource().name())
                                    .toList(),
                            agent.getValue());
                })
                .toList();
    }
}
