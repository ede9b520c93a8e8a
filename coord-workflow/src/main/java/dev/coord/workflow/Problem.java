package dev.coord.workflow;

/**
 * One thing that is wrong with a workflow file. Lines and columns count from 1.
 *
 * @param hint a suggestion for mending it
 */
public record Problem(String file, int line, int column, String message, String hint) {
    /** Returns the problem as compilers print theirs, so that editors and CI link to its place. */
    @Override
    public String toString() {
        return file + ":" + line + ":" + column + ": " + message + "\n    " + hint;
    }
}
