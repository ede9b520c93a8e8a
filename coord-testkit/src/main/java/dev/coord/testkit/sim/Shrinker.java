package dev.coord.testkit.sim;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Looks for a smaller schedule with the same finding: fewer moves first, then a shorter run, then plainer moves. */
final class Shrinker {
    /** The budget is counted in points, not in time, so that a failure shrinks alike on every machine. */
    private static final int POINTS = 1_000_000;

    private static final int RUNS = 2000;

    private static final Comparator<Run> SIZE = Comparator.<Run>comparingInt(
                    run -> run.schedule().size())
            .thenComparingInt(Run::length)
            .thenComparingLong(
                    run -> movesOf(run).stream().mapToLong(Move::amount).sum());

    private final Simulation simulation;
    private final Finding finding;
    private Run best;
    private int points;
    private int runs;

    private Shrinker(Simulation simulation, Run failed) {
        this.simulation = simulation;
        finding = failed.finding().orElseThrow();
        best = failed;
    }

    static Run shrink(Simulation simulation, Run failed) {
        Shrinker shrinker = new Shrinker(simulation, failed);
        if (shrinker.finding.kind() != Finding.Kind.OUT_OF_REACH) {
            Run before;
            do {
                before = shrinker.best;
                shrinker.leaveOutSpans();
                shrinker.leaveOutPairs();
                shrinker.simplify();
            } while (shrinker.best != before);
        }
        return shrinker.best;
    }

    private void leaveOutSpans() {
        for (int span = movesOf(best).size(); span > 0; span /= 2) {
            for (int from = 0; from < movesOf(best).size() && hasBudget(); ) {
                List<Move> moves = new ArrayList<>(movesOf(best));
                moves.subList(from, Math.min(from + span, moves.size())).clear();
                from += accept(moves) ? 0 : span;
            }
        }
    }

    /** A switch away and the switch back can often go only together. */
    private void leaveOutPairs() {
        for (int i = 0; i < movesOf(best).size() && hasBudget(); i++) {
            for (int j = i + 2; j < movesOf(best).size(); j++) {
                List<Move> moves = new ArrayList<>(movesOf(best));
                moves.remove(j);
                moves.remove(i);
                accept(moves);
            }
        }
    }

    private void simplify() {
        for (int i = 0; i < movesOf(best).size() && hasBudget(); i++) {
            for (Move plainer : plainer(movesOf(best).get(i))) {
                List<Move> moves = new ArrayList<>(movesOf(best));
                moves.set(i, plainer);
                if (accept(moves)) {
                    break;
                }
            }
        }
    }

    private static List<Move> plainer(Move move) {
        List<Move> others = new ArrayList<>();
        others.add(new Move(move.process(), move.point(), null, 0));
        others.add(new Move(move.process(), move.point(), null, 1));
        if (move.fault() == Fault.LATE_COMMIT || move.fault() == Fault.PARTITION) {
            others.add(new Move(move.process(), move.point(), Fault.LOST_REPLY, 0));
        }
        for (int earlier = Math.max(0, move.point() - 12); earlier < move.point(); earlier++) {
            others.add(new Move(move.process(), earlier, move.fault(), move.amount()));
        }
        others.remove(move);
        return others;
    }

    private boolean accept(List<Move> moves) {
        if (!hasBudget()) {
            return false;
        }
        Run run = simulation.run(new Schedule(best.schedule().seed(), moves));
        points += run.points();
        runs++;
        boolean better = run.finding().filter(finding::isLike).isPresent() && SIZE.compare(run, best) < 0;
        if (better) {
            best = run;
        }
        return better;
    }

    private boolean hasBudget() {
        return points < POINTS && runs < RUNS;
    }

    private static List<Move> movesOf(Run run) {
        return requireNonNull(run.schedule().moves());
    }
}
