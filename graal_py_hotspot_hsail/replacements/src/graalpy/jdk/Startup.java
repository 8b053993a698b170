// What a JVM sets up as it starts, and what the JDK's initialisers ask of it.
package graalpy.jdk;

import graalpy.api.Substitute;
import graalpy.vm.Host;
import java.security.PrivilegedAction;

final class Target_jdk_internal_misc_VM {
    static {}

    static String getSavedProperty(String key) {
        return null;
    }

    static boolean isBooted() {
        return true;
    }
}

/** There is no archive of classes. */
final class Target_jdk_internal_misc_CDS {
    static boolean isDumpingArchive0() {
        return false;
    }

    static boolean isDumpingClassList0() {
        return false;
    }

    static boolean isSharingEnabled0() {
        return false;
    }

    static int getCDSConfigStatus() {
        return 0;
    }

    static void initializeFromArchive(Class<?> type) {}

    /** It decides the order of Set.of and Map.of, which would otherwise come from the clock. */
    static long getRandomSeedForDumping() {
        return 1;
    }
}

final class Target_jdk_internal_access_SharedSecrets {
    static Target_jdk_internal_access_JavaUtilCollectionAccess javaUtilCollectionAccess;

    static {
        Target_java_lang_System.setJavaLangAccess();
    }

    static Target_jdk_internal_access_JavaUtilCollectionAccess getJavaUtilCollectionAccess() {
        boolean never = Target_java_util_ImmutableCollections$Access.trigger;
        return never ? null : javaUtilCollectionAccess;
    }
}

interface Target_jdk_internal_access_JavaUtilCollectionAccess {}

final class Target_java_util_ImmutableCollections$Access {
    /** Never set. To read it is to run the initialiser, which registers the access object. */
    static boolean trigger;
}

final class Target_jdk_internal_reflect_Reflection {
    static {}

    static Class<?> getCallerClass() {
        return Host.callerClass();
    }
}

final class Target_java_security_AccessController {
    static Object doPrivileged(PrivilegedAction<?> action) {
        return action.run();
    }
}

final class Target_java_lang_Runtime {
    static final Target_java_lang_Runtime currentRuntime = new Target_java_lang_Runtime();

    /** A work-item has one. */
    int availableProcessors() {
        return 1;
    }
}

final class Target_java_util_concurrent_ForkJoinPool {
    static int getCommonPoolParallelism() {
        return 1;
    }
}

/** BigInteger splits a large product into tasks even when it forks none. */
abstract class Target_java_util_concurrent_ForkJoinTask {
    native boolean exec();

    native Object getRawResult();

    Object invoke() {
        exec();
        return getRawResult();
    }

    Object join() {
        return getRawResult();
    }
}

/** The JDK keeps scratch buffers in these, so a new value each time serves it as well. */
class Target_java_lang_ThreadLocal {
    @Substitute
    Target_java_lang_ThreadLocal() {}

    native Object initialValue();

    Object get() {
        return initialValue();
    }
}
