package graalpy.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Marks a routine that is seldom reached, so that it is called and never inlined. */
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface OutOfLine {}
