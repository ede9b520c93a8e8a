package dev.coord.core.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.spi.text.RefNames;
import dev.coord.task.TaskId;
import dev.coord.task.TaskSettings;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BranchNamesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            412      | ''                   | agent/412
            412      | Fix: the LOGIN page. | agent/412-fix-the-login-page
            007      | \u4fee\u590d         | agent/007
            ../x     | a.lock               | agent/x-a-lock
            a.lock   | ''                   | agent/a-lock
            @{-}     | {task}               | agent/task-task
            """)
    void theGroupIsDroppedWithoutASlug(String task, String title, String branch) {
        assertThat(BranchNames.expand(TaskSettings.DEFAULT.branchPattern(), new TaskId(task), title, "me"))
                .isEqualTo(branch);
    }

    @Property(tries = 60, seed = "3")
    void gitTakesTheNameOfAnyTask(
            @ForAll("awkward") String id,
            @ForAll("awkward") String title,
            @ForAll @StringLength(max = 300) String agent)
            throws Exception {
        String branch = BranchNames.expand("{agent}/{task}[-{slug}]", new TaskId("-" + id), title, agent);
        assertThat(gitTakes(RefNames.requireBranch(branch))).as(branch).isTrue();
    }

    @Property(tries = 200, seed = "4")
    void ourRuleForBranchNamesIsGits(@ForAll("awkward") String name) throws Exception {
        assertThat(RefNames.isBranch(name)).isEqualTo(gitTakes(name) && !name.startsWith("-") && !name.equals("@"));
    }

    @Provide
    Arbitrary<String> awkward() {
        return Arbitraries.of("a", "b", "c", ".", "/", "-", ".lock", "@", "{", " ", "~", "[", "\\")
                .list()
                .ofMaxSize(4)
                .map(parts -> String.join("", parts));
    }

    private static boolean gitTakes(String branch) throws Exception {
        return new ProcessBuilder("git", "check-ref-format", "refs/heads/" + branch)
                        .start()
                        .waitFor()
                == 0;
    }
}
