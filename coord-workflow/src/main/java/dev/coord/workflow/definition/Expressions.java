package dev.coord.workflow.definition;

import static java.util.Objects.requireNonNull;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypes;
import dev.cel.common.types.ListType;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerBuilder;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeFactory;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The CEL expressions of one workflow. No other class knows of CEL. */
final class Expressions {
    static {
        // CEL is on the class path even when this is a named module.
        Expressions.class
                .getModule()
                .addReads(Expressions.class.getClassLoader().getUnnamedModule());
    }

    private static final CelOptions OPTIONS = CelOptions.current()
            .maxExpressionCodePointSize(4096)
            .maxParseRecursionDepth(32)
            .comprehensionMaxIterations(100_000)
            .enableHeterogeneousNumericComparisons(true)
            .build();
    private static final CelRuntime RUNTIME =
            CelRuntimeFactory.plannerRuntimeBuilder().setOptions(OPTIONS).build();

    private static final Pattern UNDECLARED = Pattern.compile("undeclared reference to '(\\w+)'");

    /** An expression whose types agree, and the fields that it reads. */
    record Checked(Type type, Set<String> reads, CelRuntime.Program program) {}

    private final Map<String, Type> fields;
    private final CelCompiler compiler;
    private final Map<String, Checked> checked = new HashMap<>();

    Expressions(Map<String, Type> fields) {
        this.fields = fields;
        CelCompilerBuilder builder = CelCompilerFactory.standardCelCompilerBuilder()
                .setOptions(OPTIONS)
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS);
        fields.forEach((name, type) -> builder.addVar(name, celType(type)));
        compiler = builder.build();
    }

    /** Returns the expression, or throws what is wrong with it. */
    Checked check(String source) {
        return checked.computeIfAbsent(source, this::compile);
    }

    /** Returns the value of an expression that was checked, or throws why it has none. */
    Object evaluate(String source, Map<String, Object> values) {
        Checked expression = requireNonNull(checked.get(source), source);
        String why;
        try {
            Optional<Object> value = expression.type.fit(expression.program.eval(values));
            if (value.isPresent()) {
                return value.get();
            }
            why = "it gives no " + expression.type;
        } catch (CelEvaluationException e) {
            why = String.valueOf(e.getMessage()).replaceFirst("^evaluation error[^ ]*( at \\S+)? ", "");
        }
        throw NotAppliedException.invalid(Limits.quote(source) + " has no value: " + why, "Guard it with a condition.");
    }

    private Checked compile(String source) {
        try {
            CelAbstractSyntaxTree parsed = compiler.parse(source).getAst();
            refuseMaps(source, parsed);
            Set<String> reads = reads(parsed);
            reads.stream().filter(name -> !fields.containsKey(name)).findFirst().ifPresent(name -> {
                throw NotAppliedException.invalid(
                        "The field " + name + " is read here, but it is no input and no step produces it.",
                        Problems.suggest(
                                name,
                                fields.keySet(),
                                "Declare it under produces in an earlier step. Text needs quotes of its own: \"'text'\"."));
            });
            CelAbstractSyntaxTree typed = check(parsed, source, reads);
            Type type = Type.all().stream()
                    .filter(known -> celType(known).equals(typed.getResultType()))
                    .findAny()
                    .orElseThrow(() -> NotAppliedException.invalid(
                            Limits.quote(source) + " is of the type " + CelTypes.format(typed.getResultType()) + ".",
                            "Make it a string, an int, a double, a bool, or a list of one of those."));
            return new Checked(type, reads, RUNTIME.createProgram(typed));
        } catch (CelValidationException e) {
            throw NotAppliedException.invalid(
                    Limits.quote(source) + " is not valid CEL: " + firstIssue(e),
                    "Write an expression such as: risk >= 7 && !approved");
        } catch (CelEvaluationException e) {
            throw NotAppliedException.invalid(
                    Limits.quote(source) + " cannot be evaluated: " + e.getMessage(), "Simplify it.");
        }
    }

    private CelAbstractSyntaxTree check(CelAbstractSyntaxTree parsed, String source, Set<String> reads) {
        try {
            return compiler.check(parsed).getAst();
        } catch (CelValidationException e) {
            Matcher unknown = UNDECLARED.matcher(firstIssue(e));
            if (unknown.lookingAt()) {
                throw NotAppliedException.invalid(
                        "There is no function " + unknown.group(1) + ", which " + Limits.quote(source) + " calls.",
                        "Use CEL's standard ones, such as size, contains, startsWith, matches and exists.");
            }
            throw NotAppliedException.invalid(
                    "The types in " + Limits.quote(source) + " do not agree: " + firstIssue(e),
                    reads.stream()
                                    .map(name -> name + " is " + fields.get(name) + ". ")
                                    .collect(Collectors.joining()) + "Convert with int(), double() or string().");
        }
    }

    /** A key may be missing, and the time that CEL takes to check maps of maps doubles with each level. */
    private static void refuseMaps(String source, CelAbstractSyntaxTree parsed) {
        Set<CelExpr.ExprKind.Kind> kinds = CelNavigableAst.fromAst(parsed)
                .getRoot()
                .allNodes()
                .map(CelNavigableExpr::getKind)
                .collect(Collectors.toSet());
        if (kinds.contains(CelExpr.ExprKind.Kind.MAP) || kinds.contains(CelExpr.ExprKind.Kind.STRUCT)) {
            throw NotAppliedException.invalid(
                    Limits.quote(source) + " makes a map, and workflows have none.",
                    "Choose with a condition, as in: fast ? 1 : 8");
        } else if (kinds.contains(CelExpr.ExprKind.Kind.SELECT)) {
            throw NotAppliedException.invalid(
                    Limits.quote(source) + " reads a part of a value, and no field has parts.",
                    "Name an input or a step's field by itself, as in: risk >= 7");
        }
    }

    private static String firstIssue(CelValidationException e) {
        return e.getErrors().get(0).getMessage().replaceFirst(" \\(candidates: .*", "") + ".";
    }

    private static Set<String> reads(CelAbstractSyntaxTree parsed) {
        return CelNavigableAst.fromAst(parsed)
                .getRoot()
                .allNodes()
                .filter(node -> node.getKind() == CelExpr.ExprKind.Kind.IDENT
                        && !isBound(node.expr().ident().name(), node))
                .map(node -> node.expr().ident().name().replaceFirst("^\\.", ""))
                .filter(name -> !Syntax.TYPE_NAMES.contains(name))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** A macro such as {@code list.exists(x, ...)} binds its variable everywhere but in the list. */
    private static boolean isBound(String name, CelNavigableExpr node) {
        return node.parent()
                .filter(parent -> binds(parent.expr(), name, node.expr()) || isBound(name, parent))
                .isPresent();
    }

    private static boolean binds(CelExpr parent, String name, CelExpr child) {
        return parent.getKind() == CelExpr.ExprKind.Kind.COMPREHENSION
                && parent.comprehension().iterRange().id() != child.id()
                && (name.equals(parent.comprehension().iterVar())
                        || name.equals(parent.comprehension().accuVar()));
    }

    private static CelType celType(Type type) {
        return type.isList()
                ? ListType.create(celType(type.item()))
                : switch (type.scalar()) {
                    case STRING -> SimpleType.STRING;
                    case INT -> SimpleType.INT;
                    case DOUBLE -> SimpleType.DOUBLE;
                    case BOOL -> SimpleType.BOOL;
                };
    }
}
