// Finds the value of a ThreadLocal in the thread's own table.
package graalpy.jdk;

/** A kernel that uses this runs one work-item at a time, as the thread itself would. */
final class Locals {
    private Locals() {}

    /** Returns null if there is no value yet. A key is only compared, so it needs no barrier. */
    static Object find(Target_java_lang_ThreadLocal local) {
        Target_java_lang_ThreadLocal$ThreadLocalMap map = thread().threadLocals;
        if (map == null) {
            return null;
        }
        for (int hash = local.threadLocalHashCode; ; hash++) {
            var entry = map.table[hash & map.table.length - 1];
            if (entry == null || entry.referent == local) {
                return entry == null ? null : entry.value;
            }
        }
    }

    private static native Target_java_lang_Thread thread();
}

// The rest only declare the JDK's own members.

final class Target_java_lang_Thread {
    Target_java_lang_ThreadLocal$ThreadLocalMap threadLocals;
}

final class Target_java_lang_ThreadLocal {
    int threadLocalHashCode;
}

final class Target_java_lang_ThreadLocal$ThreadLocalMap {
    Target_java_lang_ThreadLocal$ThreadLocalMap$Entry[] table;
}

final class Target_java_lang_ThreadLocal$ThreadLocalMap$Entry {
    Object referent;
    Object value;
}
