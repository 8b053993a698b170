package graalpy.jdk;

import graalpy.api.Unsupported;
import graalpy.vm.StackTraces;
import graalpy.vm.WorkItem;

public class Target_java_lang_Throwable {
    static StackTraceElement[] UNASSIGNED_STACK;

    /** An int[] of sites. An exception that was made on the host has none. */
    public Object backtrace;
    /** Null if the exception was told to keep no stack trace. */
    StackTraceElement[] stackTrace;

    public native String getMessage();

    public Throwable fillInStackTrace() {
        if (stackTrace != null) {
            stackTrace = UNASSIGNED_STACK;
            backtrace = WorkItem.currentBacktrace();
        }
        return (Throwable) (Object) this;
    }

    StackTraceElement[] getOurStackTrace() {
        if (stackTrace != UNASSIGNED_STACK) {
            return stackTrace == null ? UNASSIGNED_STACK : stackTrace;
        }
        if (backtrace == null) {
            throw Unsupported.trap(
                    "an exception that was made on the host has no stack trace",
                    "make the exception where it is thrown");
        }
        return StackTraces.of(this, (int[]) backtrace);
    }
}

/** HotSpot's message describes the bytecode that failed; ours has none. */
final class Target_java_lang_NullPointerException extends Target_java_lang_Throwable {
    @Override
    public Throwable fillInStackTrace() {
        return super.fillInStackTrace();
    }

    @Override
    public String getMessage() {
        return super.getMessage();
    }
}
