// These replace the parts of java.util.concurrent.atomic that ask about threads, or use reflection.
package graalpy.jdk;

import graalpy.api.Substitute;
import graalpy.vm.Host;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

final class Target_java_util_concurrent_atomic_AtomicLong {
    static boolean VMSupportsCS8() {
        return true;
    }
}

/** An accumulator keeps everything in its base, since there are no threads to give cells to. */
abstract class Target_java_util_concurrent_atomic_Striped64 {
    static final VarHandle BASE;

    volatile long base;

    static {
        try {
            Class<?> self = Target_java_util_concurrent_atomic_Striped64.class;
            BASE = MethodHandles.lookup().findVarHandle(self, "base", long.class);
        } catch (ReflectiveOperationException impossible) {
            throw new AssertionError();
        }
    }

    static int getProbe() {
        return 0;
    }

    static native long apply(DoubleBinaryOperator operator, long bits, double x);

    native boolean casBase(long expected, long value);

    void longAccumulate(long x, LongBinaryOperator operator, boolean uncontended, int index) {
        long seen;
        do {
            seen = base;
        } while (!casBase(seen, operator.applyAsLong(seen, x)));
    }

    void doubleAccumulate(double x, DoubleBinaryOperator operator, boolean uncontended, int index) {
        long seen;
        do {
            seen = base;
        } while (!casBase(seen, apply(operator, seen, x)));
    }
}

final class Target_java_util_concurrent_atomic_LongAdder
        extends Target_java_util_concurrent_atomic_Striped64 {
    void add(long x) {
        BASE.getAndAdd(this, x);
    }
}

final class Target_java_util_concurrent_atomic_AtomicIntegerFieldUpdater$AtomicIntegerFieldUpdaterImpl {
    long offset;
    Class<?> cclass;
    Class<?> tclass;

    @Substitute
    Target_java_util_concurrent_atomic_AtomicIntegerFieldUpdater$AtomicIntegerFieldUpdaterImpl(
            Class<?> holder, String name, Class<?> caller) {
        offset = Updaters.offsetOf(holder, name, int.class);
        cclass = tclass = holder;
    }
}

final class Target_java_util_concurrent_atomic_AtomicLongFieldUpdater$CASUpdater {
    long offset;
    Class<?> cclass;
    Class<?> tclass;

    @Substitute
    Target_java_util_concurrent_atomic_AtomicLongFieldUpdater$CASUpdater(
            Class<?> holder, String name, Class<?> caller) {
        offset = Updaters.offsetOf(holder, name, long.class);
        cclass = tclass = holder;
    }
}

final class Target_java_util_concurrent_atomic_AtomicReferenceFieldUpdater$AtomicReferenceFieldUpdaterImpl {
    long offset;
    Class<?> cclass;
    Class<?> tclass;
    Class<?> vclass;

    @Substitute
    Target_java_util_concurrent_atomic_AtomicReferenceFieldUpdater$AtomicReferenceFieldUpdaterImpl(
            Class<?> holder, Class<?> type, String name, Class<?> caller) {
        offset = Updaters.offsetOf(holder, name, type);
        cclass = tclass = holder;
        vclass = type;
    }
}

final class Updaters {
    private Updaters() {}

    static long offsetOf(Class<?> holder, String name, Class<?> type) {
        Host.Field field = Host.field(holder, name);
        if (field == null || field.type != type || field.isStatic || !field.isVolatile) {
            throw new IllegalArgumentException(
                    holder.getName() + " has no volatile " + type.getName() + " field " + name);
        }
        return field.offset;
    }
}
