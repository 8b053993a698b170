package graalpy.vm.mirror;

/** These are the few things that C can do and Java cannot. {@code jvm/mirror/system.py} explains the dialect. */
final class C {
    private C() {}

    /** Takes the memory at an address for an object or an array. */
    static native <T> T at(long address);

    static native long addressOf(Object object);

    // Each of these calls a C function whose parameters and result are integers or pointers.

    static native long call(long function);

    static native long call(long function, long a);

    static native long call(long function, long a, long b);

    static native long call(long function, long a, long b, long c);

    static native long call(long function, long a, long b, long c, long d);

    static native long call(long function, long a, long b, long c, long d, long e, long f);

    static native long call(long function, long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k);
}
