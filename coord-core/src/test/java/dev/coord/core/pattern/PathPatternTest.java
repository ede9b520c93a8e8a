package dev.coord.core.pattern;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.NotAppliedException;
import dev.coord.spi.repository.RepositoryPaths;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathPatternTest {
    private static final List<String> NAMES =
            List.of("a", "b", "aa", "ab", "ba", "bb", ".a", "a.", ".b", "b.", "aab", "aba", "abb", "bab", ".ab");
    private static final List<String> PATHS = paths(3);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            src/auth/**   | src/**         | src/auth/x
            src/*.java    | src/A*         | src/A.java
            **/test/**    | src/?/**       | src/x/test/x
            a/**          | a              | a
            *             | .env           | .env
            {a,b/{c,d}}/x | b/d/*          | b/d/x
            src/auth      | src/auth/*.md  | src/auth/x.md
            src/          | src            | src/x
            [ab]          | ?ab?           | [ab]
            {a}           | ?a?            | {a}
            .             | deep/down/file | deep/down/file
            ?             | \uD83D\uDE00   | \uD83D\uDE00
            *.md          | *.java         |
            *             | a/b            |
            src/          | *              |
            README.md     | **/*.java      |
            src/auth      | src/*/x        |
            src/auth      | src/authors/x  |
            Src/**        | src/**         |
            .?            | ?.             |
            """)
    void overlapShowsAPathOrThereIsNone(String left, String right, String example) {
        assertThat(PathPattern.of(left).overlap(PathPattern.of(right))).isEqualTo(Optional.ofNullable(example));
        assertThat(PathPattern.of(right).overlap(PathPattern.of(left))).isEqualTo(Optional.ofNullable(example));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ./src//a.txt    | src/a.txt
            src\\a\\*.txt   | src/a/*.txt
            src/x/../a.txt  | src/a.txt
            .               | **
            ./              | **
            dir             | dir/
            ./{a,b}//c      | {a,b}/c
            ./{a,}          | a **
            {dir,file}      | dir/ file
            cafe\u0301      | caf\u00e9
            /repo/dir/*.md  | dir/*.md
            /repo           | **
            """)
    void inputIsMadeCanonical(String typed, String canonical) {
        assertThat(String.join(" ", PathPattern.canonical(typed, new Repo()))).isEqualTo(canonical);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "..",
                "a/../../b",
                "{a,../b}",
                "/etc/passwd",
                "C:\\x",
                "{/etc,a}",
                "**/..",
                "",
                "a\nb",
                "{,a}",
                "./C:/x"
            })
    void whatLeavesTheRepositoryOrIsNoPathIsRefused(String typed) {
        assertThatThrownBy(() -> PathPattern.canonical(typed, new Repo())).isInstanceOf(NotAppliedException.class);
    }

    @Test
    void limitsAreRefusedAndWorstCasesEnd() {
        assertThatThrownBy(() -> PathPattern.of("{a,b}".repeat(200))).hasMessageContaining("expand to more than");
        assertThatThrownBy(() -> PathPattern.of("a".repeat(1025))).hasMessageContaining("longer than");
        assertThat(PathPattern.of("*a".repeat(200) + "b").overlap(PathPattern.of("*a".repeat(200) + "c")))
                .isEmpty();
        assertThat(PathPattern.of("**/a/".repeat(200) + "b").overlap(PathPattern.of("**/a/".repeat(200) + "c")))
                .isEmpty();
    }

    @Test
    void aChangedPathIsNeverAPattern() {
        assertThat(PathPattern.literal("a/*").overlap(PathPattern.of("a/b"))).isEmpty();
        assertThat(PathPattern.literal("a/**").overlap(PathPattern.of("a/??"))).contains("a/**");
    }

    @Property(tries = 400, seed = "1")
    void overlapAgreesWithABruteForceMatcher(@ForAll("patterns") String left, @ForAll("patterns") String right) {
        Optional<String> example = PathPattern.of(left).overlap(PathPattern.of(right));
        Predicate<String> inLeft = regex(left);
        Predicate<String> inRight = regex(right);

        if (example.isEmpty()) {
            assertThat(PATHS.stream().filter(inLeft.and(inRight))).isEmpty();
        } else {
            String path = example.get();
            assertThat(path.split("/", -1)).doesNotContain("", ".", "..");
            assertThat((inLeft.test(path) && (inRight.test(path) || isBeneathPlain(path, right)))
                            || (inRight.test(path) && isBeneathPlain(path, left)))
                    .as(path)
                    .isTrue();
        }
    }

    @Property(tries = 40, seed = "2")
    void matchingAgreesWithABruteForceMatcher(@ForAll("patterns") String pattern) {
        assertThat(PATHS.stream().filter(PathPattern.of(pattern)::matches).toList())
                .isEqualTo(PATHS.stream().filter(regex(pattern)).toList());
    }

    @Provide
    Arbitrary<String> patterns() {
        Arbitrary<String> name = Arbitraries.of("a", "b", "*", "?", ".a", "{a,b}", "{a*,?b}")
                .list()
                .ofMinSize(1)
                .ofMaxSize(2)
                .map(parts -> String.join("", parts))
                .filter(text -> !text.equals("**"));
        return Arbitraries.oneOf(name, name, Arbitraries.just("**"))
                .list()
                .ofMinSize(1)
                .ofMaxSize(3)
                .map(parts -> String.join("/", parts));
    }

    private static boolean isBeneathPlain(String path, String pattern) {
        return Braces.expand(pattern).stream()
                .anyMatch(plain -> !plain.matches(".*[*?].*") && path.startsWith(plain + "/"));
    }

    /** The matcher to compare with shares no code with the pattern's own. Each name is followed by its slash. */
    private static Predicate<String> regex(String pattern) {
        Pattern regex = Pattern.compile(Stream.of(pattern.split("/", -1))
                .map(name -> name.equals("**")
                        ? "([^/]+/)*"
                        : name.replace(".", "\\.")
                                        .replace("?", "[^/]")
                                        .replace("*", "[^/]*")
                                        .replace('{', '(')
                                        .replace(',', '|')
                                        .replace('}', ')')
                                + "/")
                .collect(Collectors.joining()));
        return path -> regex.matcher(path + "/").matches();
    }

    private static List<String> paths(int depth) {
        return depth == 1
                ? NAMES
                : Stream.concat(
                                NAMES.stream(),
                                paths(depth - 1).stream()
                                        .flatMap(path -> NAMES.stream().map(name -> path + "/" + name)))
                        .toList();
    }

    private static final class Repo implements RepositoryPaths {
        @Override
        public Optional<String> relativize(String path) {
            return path.startsWith("/repo") ? Optional.of(path.replaceFirst("/repo/?", "")) : Optional.empty();
        }

        @Override
        public boolean isDirectory(String path) {
            return path.equals("dir");
        }
    }
}
