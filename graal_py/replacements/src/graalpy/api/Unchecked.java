package graalpy.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Marks a method whose casts, references and indices are known to be good, so that it has no checks. */
@Target(ElementType.METHOD)
public @interface Unchecked {}
