package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The API is the packages that a module exports to everyone. It is documented, and whole in itself. */
class PublicApiTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern EXPORT = Pattern.compile("exports ([\\w.]+);");
    private static final Pattern TYPE_NAME = Pattern.compile("((?:[a-z]\\w*\\.)+)[A-Z]\\w*(?:\\$\\w+)*");
    private static final Pattern OTHERS_THAT_MAY_SHOW =
            Pattern.compile("(javax?|org\\.assertj|org\\.junit|net\\.jqwik)\\..*");

    /** A public or protected type or method. */
    private record Declaration(String name, Tree tree, String javadoc) {}

    private static final Map<String, Path> PACKAGES = new TreeMap<>();
    private static final List<Declaration> DECLARATIONS = new ArrayList<>();

    @BeforeAll
    static void parseTheExportedPackages() throws IOException {
        for (Path module : children(ROOT)) {
            Path sources = module.resolve("src/main/java");
            if (Files.exists(sources.resolve("module-info.java"))) {
                EXPORT.matcher(Files.readString(sources.resolve("module-info.java")))
                        .results()
                        .forEach(export -> PACKAGES.put(
                                export.group(1), sources.resolve(export.group(1).replace('.', '/'))));
            }
        }
        List<Path> sources = new ArrayList<>();
        for (Path directory : PACKAGES.values()) {
            children(directory).stream()
                    .filter(file -> file.toString().endsWith(".java"))
                    .forEach(sources::add);
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            JavacTask task = (JavacTask)
                    compiler.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
            for (CompilationUnitTree unit : task.parse()) {
                collect(Trees.instance(task), new TreePath(unit), unit.getPackageName() + ".", unit.getTypeDecls());
            }
        }
    }

    @Test
    void theManualListsExactlyTheExportedPackages() throws IOException {
        List<String> listed = Files.readAllLines(ROOT.resolve("docs/java-api.md")).stream()
                .filter(line -> line.startsWith("|"))
                .flatMap(row ->
                        Pattern.compile("`(dev\\.coord[a-z.]*)`").matcher(row).results())
                .map(match -> match.group(1))
                .toList();

        assertThat(PACKAGES.keySet()).containsExactlyInAnyOrderElementsOf(listed);
    }

    @Test
    void everyTypeAndMethodHasJavadoc() {
        assertThat(DECLARATIONS)
                .isNotEmpty()
                .filteredOn(each -> each.javadoc.isBlank())
                .extracting(Declaration::name)
                .isEmpty();
    }

    @Test
    void everyOpenInterfaceSaysWhoImplementsIt() {
        assertThat(DECLARATIONS)
                .filteredOn(each -> each.tree.getKind() == Tree.Kind.INTERFACE
                        && !((ClassTree) each.tree).getModifiers().getFlags().contains(Modifier.SEALED))
                .isNotEmpty()
                .filteredOn(each ->
                        !each.javadoc.matches("(?s).*(Only coord implements|You may implement) this interface.*"))
                .extracting(Declaration::name)
                .isEmpty();
    }

    @Test
    void noSignatureNamesATypeThatUsersCannotReach() throws ClassNotFoundException {
        List<String> signatures = new ArrayList<>();
        for (Declaration each : DECLARATIONS) {
            if (each.tree instanceof ClassTree) {
                signatures.addAll(
                        signaturesOf(Class.forName(each.name, false, getClass().getClassLoader())));
            }
        }
        Set<String> types = DECLARATIONS.stream().map(Declaration::name).collect(Collectors.toSet());

        assertThat(signatures)
                .isNotEmpty()
                .filteredOn(signature -> TYPE_NAME
                        .matcher(signature)
                        .results()
                        .anyMatch(type -> !types.contains(type.group())
                                && !OTHERS_THAT_MAY_SHOW.matcher(type.group()).matches()))
                .isEmpty();
    }

    private static List<String> signaturesOf(Class<?> type) {
        return Stream.of(
                        Stream.concat(
                                        Stream.ofNullable(type.getGenericSuperclass()),
                                        Stream.of(type.getGenericInterfaces()))
                                .map(parent -> type.getName() + " extends " + parent.getTypeName()),
                        Stream.of(type.getDeclaredFields())
                                .map(field -> field.toGenericString().replaceFirst("\\.\\w+$", "")),
                        Stream.of(type.getDeclaredConstructors()).map(constructor -> constructor.toGenericString()),
                        Stream.of(type.getDeclaredMethods()).map(method -> method.toGenericString()))
                .flatMap(each -> each)
                .filter(signature -> signature.matches("(public|protected|\\S+ extends) .*"))
                .toList();
    }

    private static void collect(Trees trees, TreePath parent, String prefix, List<? extends Tree> members) {
        for (Tree member : members) {
            TreePath path = new TreePath(parent, member);
            String javadoc = Objects.requireNonNullElse(trees.getDocComment(path), "");
            if (member instanceof ClassTree type && isVisible(type.getModifiers(), parent)) {
                DECLARATIONS.add(new Declaration(prefix + type.getSimpleName(), type, javadoc));
                collect(trees, path, prefix + type.getSimpleName() + "$", type.getMembers());
            } else if (member instanceof MethodTree method
                    && isVisible(method.getModifiers(), parent)
                    && method.getReturnType() != null
                    && !method.getModifiers().toString().contains("@Override")) {
                DECLARATIONS.add(new Declaration(prefix + method.getName(), method, javadoc));
            }
        }
    }

    private static boolean isVisible(ModifiersTree modifiers, TreePath parent) {
        Set<Modifier> flags = modifiers.getFlags();
        return flags.contains(Modifier.PUBLIC)
                || flags.contains(Modifier.PROTECTED)
                || (parent.getLeaf().getKind() == Tree.Kind.INTERFACE && !flags.contains(Modifier.PRIVATE));
    }

    private static List<Path> children(Path directory) throws IOException {
        try (Stream<Path> children = Files.list(directory)) {
            return children.toList();
        }
    }
}
