package dev.coord.core.task;

import static dev.coord.core.Fleet.AMPLE;
import static dev.coord.core.Fleet.TTL;
import static dev.coord.core.Fleet.fault;
import static dev.coord.core.Fleet.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Agent;
import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.Token;
import dev.coord.claim.Claim;
import dev.coord.claim.ClaimInfo;
import dev.coord.claim.ClaimRequest;
import dev.coord.core.Fleet;
import dev.coord.core.engine.Request;
import dev.coord.core.engine.Tx;
import dev.coord.event.Event;
import dev.coord.lease.Grant;
import dev.coord.lease.Lease;
import dev.coord.queue.EntryId;
import dev.coord.queue.Rejection;
import dev.coord.spi.store.Read;
import dev.coord.task.Branch;
import dev.coord.task.Branches;
import dev.coord.task.Choice;
import dev.coord.task.Task;
import dev.coord.task.TaskId;
import dev.coord.task.TaskSettings;
import dev.coord.task.TaskSpec;
import dev.coord.task.TaskState;
import dev.coord.task.Tasks;
import dev.coord.testkit.FaultyStore;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TaskTest {
    static final TaskId A = new TaskId("a");
    static final EntryId ENTRY = new EntryId("e1");
    static final Rejection REJECTION =
            new Rejection(Rejection.Reason.CHECKS_FAILED, "no", List.of("f"), null, List.of());

    @AutoClose
    final Fleet fleet = new Fleet();

    final Agent planner = fleet.agent("planner");
    final Tasks tasks = planner.tasks();
    TaskSettings settings = TaskSettings.DEFAULT;

    @Test
    void startGrantsTaskBranchLeaseAndClaimsInOneCommit() {
        tasks.add(
                TaskSpec.of("a").withTitle("Add l\u00f6gin!").withBody("Do it").withClaims("./src/**"));
        long before = fleet.store.read(Read.NOTHING).revision();

        TaskGrant grant = start("alice", "a").orElseThrow();

        assertThat(grant.lease().token().value())
                .isEqualTo(before + 1)
                .isEqualTo(fleet.store.read(Read.NOTHING).revision());
        assertThat(grant.task().body()).isEqualTo("Do it");
        assertThat(planner.leases().list())
                .map(lease -> lease.resource().name())
                .containsExactly("agent/a-add-login");
        assertThat(planner.claims().list())
                .map(ClaimInfo::token)
                .containsExactly(grant.lease().token());
        assertThat(fleet.events())
                .map(Event::kind)
                .containsExactly("TaskAdded", "BranchAllocated", "LeaseGranted", "ClaimDeclared", "TaskStarted");
        assertThat(refusal(start("alice", "a"), ErrorCode.HELD).message())
                .isEqualTo("Task a is held by alice for another 30m.");
    }

    @Test
    void aRefusedStartGrantsNothing() {
        tasks.add(TaskSpec.of("a").withClaims("src/a"));
        planner.claims().declare(ClaimRequest.paths("src/**").exclusive()).orElseThrow();

        refusal(start("alice", "a"), ErrorCode.OVERLAP);

        assertThat(planner.leases().list()).isEmpty();
        assertThat(planner.branches().list()).isEmpty();
        assertThat(tasks.get(A).state()).isEqualTo(TaskState.READY);
    }

    @Test
    void aLaterGrantGetsANewBranchAndFencesTheEarlier() {
        Token old = start("alice", "a").orElseThrow().lease().token();
        fleet.clock.advance(TTL);

        TaskGrant next = start("bob", "a").orElseThrow();

        assertThat(next.lease().resource().name()).isEqualTo("agent/a-2");
        assertThat(next.earlierBranches()).containsExactly("agent/a");
        assertThat(refusal(renew(old), ErrorCode.STALE_TOKEN).message()).contains("granted to bob");
    }

    @Test
    void aSlowAgentIsRevivedUnlessItsExclusivePathsWereTaken() {
        tasks.add(TaskSpec.of("a").withClaims("src/a").withExclusiveClaims());
        Token token = start("alice", "a").orElseThrow().lease().token();
        fleet.clock.advance(TTL);
        Claim other = planner.claims().declare(ClaimRequest.paths("src/**")).orElseThrow();

        assertThat(refusal(renew(token), ErrorCode.STALE_TOKEN).message()).contains("cannot be revived", "planner");
        other.close();
        TaskGrant revived = renew(token).orElseThrow();

        assertThat(revived.revived()).isTrue();
        assertThat(revived.lease().token()).isEqualTo(token);
        assertThat(tasks.get(A).failures()).isZero();
        refusal(planner.claims().declare(ClaimRequest.paths("src/**")), ErrorCode.OVERLAP);
    }

    @Test
    void aReleasedTaskIsNotRevivedHoweverItWasReleased() {
        Grant lease = start("alice", "a").orElseThrow().lease();
        planner.leases().release(lease.resource(), lease.token()).orElseThrow();
        refusal(renew(lease.token()), ErrorCode.STALE_TOKEN);
        assertThat(tasks.get(A)).extracting(Task::state, Task::failures).containsExactly(TaskState.READY, 0);
    }

    @Test
    void aSubmittedTasksClaimsOutliveItsLeaseAndEndWithItsLanding() {
        tasks.addAll(List.of(
                TaskSpec.of("b").withAfter("a"),
                TaskSpec.of("a").withClaims("x").withExclusiveClaims()));
        refusal(start("bob", "b"), ErrorCode.BLOCKED);
        start("alice", "a").orElseThrow();
        step(tx -> GrantRules.submitted(tx, A, ENTRY));
        fleet.clock.advance(TTL.multipliedBy(2));

        refusal(start("bob", "a"), ErrorCode.HELD);
        refusal(planner.claims().declare(ClaimRequest.paths("x")), ErrorCode.OVERLAP);
        step(tx -> TaskRules.landed(tx, A, ENTRY, new CommitId("0".repeat(40))));

        assertThat(tasks.list()).map(Task::state).containsExactly(TaskState.DONE, TaskState.READY);
        assertThat(planner.claims().list()).isEmpty();
        assertThat(planner.branches().list()).isEmpty();
    }

    @Test
    void aRejectionGoesBackToTheHolderOrElseToTheBacklog() {
        Token token = start("alice", "a").orElseThrow().lease().token();
        step(tx -> GrantRules.submitted(tx, A, ENTRY));
        step(tx -> TaskRules.rejected(tx, A, ENTRY, REJECTION));
        assertThat(tasks.get(A).state()).isEqualTo(TaskState.HELD);

        step(tx -> GrantRules.submitted(tx, A, ENTRY));
        step(tx -> GrantRules.release(tx, A, token, GrantRules.released(null)));
        step(tx -> TaskRules.rejected(tx, A, ENTRY, REJECTION));

        assertThat(start("bob", "a").orElseThrow().task())
                .extracting(Task::lastRejection, Task::failures)
                .containsExactly(REJECTION, 1);
    }

    @Test
    void aTaskThatKeepsFailingIsParkedUntilItIsRetried() {
        settings = settings.withMaxAttempts(2);
        Token token = start("alice", "a").orElseThrow().lease().token();
        step(tx -> GrantRules.release(tx, A, token, GrantRules.released("it crashed")));
        start("bob", "a").orElseThrow();
        fleet.clock.advance(TTL);

        assertThat(refusal(start("carol", "a"), ErrorCode.BLOCKED).message()).contains("parked", "tasks.max_attempts");
        refusal(tasks.next(), ErrorCode.NOTHING_READY);
        tasks.retry(A).orElseThrow();
        assertThat(start("carol", "a").isOk()).isTrue();
    }

    @Test
    void anAgentHoldsOneTaskAndGivesUpASubmittedOneForTheNext() {
        Token token = start("alice", "a").orElseThrow().lease().token();
        assertThat(refusal(start("alice", "b"), ErrorCode.HELD).message()).contains("worktrees.per_task");
        assertThat(tasks.find(new TaskId("b"))).isEmpty();

        step(tx -> GrantRules.submitted(tx, A, ENTRY));
        start("alice", "b").orElseThrow();

        refusal(renew(token), ErrorCode.STALE_TOKEN);
        assertThat(tasks.get(A).state()).isEqualTo(TaskState.SUBMITTED);
    }

    @Test
    void cancellingFencesTheHolderAndCompletingNeedsItsToken() {
        Token token = start("alice", "a").orElseThrow().lease().token();
        refusal(tasks.complete(A), ErrorCode.HELD);
        tasks.cancel(A).orElseThrow();
        refusal(tasks.complete(A, token), ErrorCode.STALE_TOKEN);

        tasks.retry(A).orElseThrow();
        assertThat(tasks.complete(A, start("bob", "a").orElseThrow().lease().token())
                        .orElseThrow()
                        .state())
                .isEqualTo(TaskState.DONE);
        assertThat(planner.leases().list()).isEmpty();
        refusal(tasks.cancel(A), ErrorCode.TOO_LATE);
    }

    @Test
    void aCycleIsRefusedAndShownAndNothingIsAdded() {
        List<TaskSpec> ring = List.of(
                TaskSpec.of("fine"),
                TaskSpec.of("a").withAfter("b"),
                TaskSpec.of("b").withAfter("c"),
                TaskSpec.of("c").withAfter("fine", "b"));
        assertThat(fault(() -> tasks.addAll(ring), ErrorCode.INVALID)).contains("b -> c -> b");
        fault(() -> tasks.add(TaskSpec.of("a").withAfter("missing")), ErrorCode.NOT_FOUND);
        assertThat(tasks.list()).isEmpty();

        tasks.addAll(List.of(TaskSpec.of("a"), TaskSpec.of("b").withAfter("a")));
        assertThat(fault(() -> tasks.update(TaskSpec.of("a").withAfter("b")), ErrorCode.INVALID))
                .contains("a -> b -> a");
        assertThat(fault(() -> tasks.add(TaskSpec.of("a").withAfter("b")), ErrorCode.INVALID))
                .contains("a -> b -> a");
    }

    @Test
    void twoEditsCannotCloseACycleBetweenThem() {
        tasks.addAll(List.of(TaskSpec.of("a"), TaskSpec.of("b")));
        FaultyStore slow = new FaultyStore(fleet.store.connect());
        slow.beforeNextCommit(
                () -> tasks.update(TaskSpec.of("b").withAfter("a")).orElseThrow());
        assertThat(fault(
                        () -> fleet.open(slow)
                                .agent("x")
                                .tasks()
                                .update(TaskSpec.of("a").withAfter("b")),
                        ErrorCode.INVALID))
                .contains("cycle");
    }

    @Test
    void aLongChainImportsInAnyOrderAndAgainChangesNothing() {
        List<TaskSpec> chain = IntStream.range(0, 1200)
                .mapToObj(i ->
                        i == 1199 ? TaskSpec.of("t" + i) : TaskSpec.of("t" + i).withAfter("t" + (i + 1)))
                .toList();
        assertThat(tasks.addAll(chain)).isEqualTo(1200);
        assertThat(tasks.addAll(chain)).isZero();
        assertThat(next()).isEqualTo("t1199");
        assertThat(fault(() -> tasks.add(TaskSpec.of("t1199").withTitle("other")), ErrorCode.INVALID))
                .contains("already a different task");
    }

    @Test
    void theSchedulerPrefersPriorityThenUntouchedThenWhatUnblocksMostThenAge() {
        tasks.addAll(List.of(
                TaskSpec.of("lapsed"),
                TaskSpec.of("old"),
                TaskSpec.of("young"),
                TaskSpec.of("wide"),
                TaskSpec.of("deep"),
                TaskSpec.of("urgent").withPriority(1),
                TaskSpec.of("idle").withPriority(-1),
                TaskSpec.of("w1").withAfter("wide"),
                TaskSpec.of("w2").withAfter("wide"),
                TaskSpec.of("d1").withAfter("deep"),
                TaskSpec.of("d2").withAfter("d1"),
                TaskSpec.of("d3").withAfter("d2")));
        start("gone", "lapsed").orElseThrow();
        fleet.clock.advance(TTL);

        assertThat(IntStream.range(0, 7)
                        .mapToObj(i -> start("agent-" + i, null)
                                .orElseThrow()
                                .task()
                                .id()
                                .value()))
                .containsExactly("urgent", "deep", "wide", "old", "young", "lapsed", "idle");
    }

    @Test
    void theSchedulerAvoidsLiveClaimsAndSaysSo() {
        tasks.addAll(List.of(
                TaskSpec.of("a").withClaims("src/**").withPriority(2),
                TaskSpec.of("b").withClaims("src/x").withPriority(1),
                TaskSpec.of("c").withTags("docs")));
        start("alice", null).orElseThrow();

        Choice choice = tasks.next().orElseThrow();
        assertThat(choice.task().id().value()).isEqualTo("c");
        assertThat(choice.passedOver())
                .map(Choice.PassedOver::reason)
                .containsExactly("src/x overlaps src/**, which alice claims");
        refusal(tasks.next("web"), ErrorCode.NOTHING_READY);
        start("bob", null).orElseThrow();
        assertThat(refusal(start("carol", null), ErrorCode.NOTHING_READY).details())
                .containsEntry("deferred", 1L);
    }

    @Test
    void theSchedulerEasesOffWhileTheQueueIsLong() {
        settings = settings.withMaxQueue(1);
        tasks.addAll(List.of(TaskSpec.of("a"), TaskSpec.of("b")));
        start("alice", "a").orElseThrow();
        step(tx -> GrantRules.submitted(tx, A, ENTRY));
        assertThat(refusal(start("bob", null), ErrorCode.NOTHING_READY).message())
                .contains("tasks.max_queue");
    }

    @Test
    void aWaitForWorkEndsWhenATaskIsAddedOrLapses() {
        Function<String, CompletableFuture<Outcome<TaskGrant>>> waiter =
                agent -> Fleet.inBackground(() -> fleet.session(agent)
                        .await(
                                Request.of("start", TaskGrant.class),
                                AMPLE,
                                refusal -> true,
                                tx -> GrantRules.start(tx, terms(null), settings)));
        CompletableFuture<Outcome<TaskGrant>> first = waiter.apply("alice");
        tasks.add(TaskSpec.of("a"));
        assertThat(first.join().isOk()).isTrue();

        CompletableFuture<Outcome<TaskGrant>> second = waiter.apply("bob");
        fleet.clock.advance(TTL);
        assertThat(second.join().orElseThrow().earlierBranches()).containsExactly("agent/a");
    }

    @Test
    void branchesFollowThePatternAndNeverCollide() {
        Branches branches = planner.branches();
        assertThat(branches.allocate(A, "").name()).isEqualTo("agent/a");
        assertThat(branches.allocate(new TaskId("A"), "").name()).isEqualTo("agent/A-2");
        refusal(branches.allocateNamed(A, "agent/a"), ErrorCode.HELD);
        assertThat(refusal(branches.allocateNamed(A, "main"), ErrorCode.NOT_ALLOWED)
                        .message())
                .contains("branches.allowed_prefixes");

        Lease lease = branches.allocateAndLease(A, "Fix it", TTL);
        refusal(branches.release("agent/a-fix-it"), ErrorCode.HELD);
        lease.close();
        branches.release("agent/a-fix-it").orElseThrow();
        assertThat(branches.list()).map(Branch::name).containsExactly("agent/a", "agent/A-2");
    }

    @Test
    void mutexesNeverAppearAmongTasks() {
        planner.mutex("_lock:git-commit").tryLock(TTL).orElseThrow();
        assertThat(tasks.list()).isEmpty();
    }

    private String next() {
        return tasks.next().orElseThrow().task().id().value();
    }

    private static StartTerms terms(String task) {
        return new StartTerms(
                task == null ? null : new TaskId(task),
                List.of(),
                null,
                List.of(),
                false,
                TTL,
                false,
                Set.of(),
                List.of(),
                AttemptTerms.of(TaskSettings.DEFAULT, null, null));
    }

    private Outcome<TaskGrant> start(String agent, String task) {
        return fleet.session(agent).update(tx -> GrantRules.start(tx, terms(task), settings));
    }

    private Outcome<TaskGrant> renew(Token token) {
        return fleet.session("alice").update(tx -> GrantRules.renew(tx, A, token, null));
    }

    private void step(Consumer<Tx> rule) {
        fleet.session("merger").update(tx -> {
            rule.accept(tx);
            return Outcome.ok(true);
        });
    }
}
