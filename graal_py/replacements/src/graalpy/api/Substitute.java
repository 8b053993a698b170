package graalpy.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Marks a constructor of a patch that is to replace the JDK's. */
@Target(ElementType.CONSTRUCTOR)
public @interface Substitute {}
