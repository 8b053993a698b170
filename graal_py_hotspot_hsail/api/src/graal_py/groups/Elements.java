package graal_py.groups;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Holds the handles for {@code Atomic}, so that a kernel which calls that class has no initialiser to run. */
public final class Elements {
    public static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
    public static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
    public static final VarHandle FLOATS = MethodHandles.arrayElementVarHandle(float[].class);
    public static final VarHandle DOUBLES = MethodHandles.arrayElementVarHandle(double[].class);

    private Elements() {}
}
