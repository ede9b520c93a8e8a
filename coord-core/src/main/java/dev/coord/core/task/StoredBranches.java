package dev.coord.core.task;

import dev.coord.Limits;
import dev.coord.Outcome;
import dev.coord.core.engine.Request;
import dev.coord.core.engine.Rule;
import dev.coord.core.engine.Session;
import dev.coord.core.lease.HeldLease;
import dev.coord.core.lease.LeaseRules;
import dev.coord.lease.Grant;
import dev.coord.lease.Lease;
import dev.coord.lease.Resource;
import dev.coord.spi.text.RefNames;
import dev.coord.task.Branch;
import dev.coord.task.Branches;
import dev.coord.task.TaskId;
import dev.coord.task.TaskSettings;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The branches API, through the commit loop. */
public final class StoredBranches implements Branches {
    private final Session session;
    private final TaskSettings settings;
    private final Supplier<Set<String>> inGit;

    public StoredBranches(Session session, TaskSettings settings, Supplier<Set<String>> inGit) {
        this.session = session;
        this.settings = settings;
        this.inGit = inGit;
    }

    @Override
    public Branch allocate(TaskId task, String slug) {
        Limits.line("slug", slug);
        Set<String> existing = inGit.get();
        return session.request(
                        Request.of("branch.allocate", Branch.class, task, slug),
                        tx -> Outcome.ok(BranchRules.allocate(tx, settings, task, slug, existing)))
                .orElseThrow();
    }

    @Override
    public Outcome<Branch> allocateNamed(TaskId task, String branch) {
        RefNames.requireBranch(branch);
        return session.request(
                Request.of("branch.allocate-named", Branch.class, task, branch),
                tx -> BranchRules.allocateNamed(tx, settings, task, branch));
    }

    @Override
    public Lease allocateAndLease(TaskId task, String slug, Duration ttl) {
        Limits.line("slug", slug);
        Limits.ttl(ttl);
        Set<String> existing = inGit.get();
        Rule<Grant> rule = tx -> LeaseRules.grant(
                tx,
                Resource.branch(
                        BranchRules.allocate(tx, settings, task, slug, existing).name()),
                ttl,
                task);
        return HeldLease.answering(
                session,
                session.request(Request.of("branch.lease", Grant.class, task, slug, ttl), rule)
                        .orElseThrow());
    }

    @Override
    public List<Branch> list() {
        return session.read(BranchRules::list);
    }

    @Override
    public Outcome<Branch> release(String branch) {
        RefNames.requireBranch(branch);
        return session.request(
                Request.of("branch.release", Branch.class, branch), tx -> BranchRules.release(tx, branch));
    }
}
