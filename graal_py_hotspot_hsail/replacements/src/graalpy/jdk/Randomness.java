// The generators that a JVM would seed from its clock, or keep in a thread.
package graalpy.jdk;

import graalpy.api.Substitute;
import graalpy.vm.Entropy;

final class Target_java_lang_Math {
    static double random() {
        return (Entropy.next() >>> 11) * 0x1p-53;
    }
}

final class Target_java_lang_StrictMath {
    static double random() {
        return Math.random();
    }
}

class Target_java_util_Random {
    static {}

    @Substitute
    Target_java_util_Random() {
        this(Entropy.next());
    }

    /** Only declares the JDK's. */
    Target_java_util_Random(long seed) {}
}

final class Target_jdk_internal_util_random_RandomSupport {
    static long initialSeed() {
        return Entropy.next();
    }
}

final class Target_java_util_concurrent_ThreadLocalRandom {
    static final Target_java_util_concurrent_ThreadLocalRandom instance =
            new Target_java_util_concurrent_ThreadLocalRandom();

    static Target_java_util_concurrent_ThreadLocalRandom current() {
        return instance;
    }

    long nextSeed() {
        return Entropy.next();
    }

    static int nextSecondarySeed() {
        return (int) Entropy.next();
    }

    /** Not 0, which would mean that the thread has yet to be given one. */
    static int getProbe() {
        return 1;
    }

    static int advanceProbe(int probe) {
        return 1;
    }
}
