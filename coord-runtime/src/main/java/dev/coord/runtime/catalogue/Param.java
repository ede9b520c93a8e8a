package dev.coord.runtime.catalogue;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Describes a component of an operation's input record. On the command line {@code ifVersion} is {@code --if-version}.
 *
 * <p>A component is required unless it is {@code @Nullable}, a {@code boolean} or a {@code List}. Its type is one of
 * {@code String}, {@code int}, {@code long}, {@code boolean}, {@code Duration}, {@code LocalDate}, {@code Path}, {@code
 * Token}, an {@code Id} or an enum, or a list of those.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Param {
    /** One sentence, for a person's help and a model's schema. */
    String value();

    /** How the command line takes it. */
    Form form() default Form.OPTION;

    /** Its name, where that cannot be a Java identifier, as with {@code wait}. */
    String name() default "";

    /** Whether the command line reads it from a file when it starts with {@code @}. */
    boolean fromFile() default false;

    /** Whether only the command line has it. */
    boolean commandLineOnly() default false;

    /** The places on a command line. */
    enum Form {
        /** {@code --name value}; repeated for a list. */
        OPTION,
        /** A word in its place; a list takes the rest. */
        POSITIONAL,
        /** All that follows {@code --}. */
        COMMAND
    }
}
