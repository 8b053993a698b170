package graalpy.jdk;

import graalpy.vm.WorkItem;

public class Target_java_lang_Throwable {
    /** An int[] of sites, which only the host can turn into frames. */
    public Object backtrace;

    public Throwable fillInStackTrace() {
        backtrace = WorkItem.currentBacktrace();
        return (Throwable) (Object) this;
    }
}
