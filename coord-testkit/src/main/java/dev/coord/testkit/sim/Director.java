package dev.coord.testkit.sim;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides the move at each point of one run. */
interface Director {
    /**
     * Returns the move, or null to run on.
     *
     * @param options how many other threads could run, or how many answers a choice has
     */
    @Nullable
    Move at(String process, int number, Point point, int options);

    /** Makes exactly these moves, except those that do not fit the point that they now fall on. */
    static Director following(List<Move> moves) {
        Map<String, Map<Integer, Move>> script = new HashMap<>();
        for (Move move : moves) {
            script.computeIfAbsent(move.process(), name -> new HashMap<>()).put(move.point(), move);
        }
        return (process, number, point, options) -> {
            Move move = script.getOrDefault(process, Map.of()).get(number);
            if (move == null) {
                return null;
            }
            return (move.fault() == null ? options > 0 : move.fault().canStrike(point)) ? move : null;
        };
    }
}
