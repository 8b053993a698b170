package graalpy.jdk;

import graalpy.api.Raw;
import graalpy.api.Substitute;

/** Its one subclass is {@link graalpy.lang.Variable}. */
public abstract class Target_java_lang_invoke_VarHandle {
    static {}

    @Substitute
    protected Target_java_lang_invoke_VarHandle() {}

    public static void fullFence() {
        Raw.fence();
    }

    public static void acquireFence() {
        Raw.fence();
    }

    public static void releaseFence() {
        Raw.fence();
    }

    public static void loadLoadFence() {
        Raw.fence();
    }

    public static void storeStoreFence() {
        Raw.fence();
    }
}
