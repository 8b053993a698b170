package graalpy.vm;

import graalpy.api.OutOfLine;
import graalpy.api.Raw;
import graalpy.jdk.Target_java_lang_Throwable;

/**
 * The running work-item's stack and pending exception. As everywhere in this package, the compiler
 * leaves out Java's null, bounds and cast checks.
 */
public final class WorkItem {
    /** As many as HotSpot keeps. */
    private static final int MAX_BACKTRACE = 1024;

    private WorkItem() {}

    /** The sites of the calls in progress, innermost first. */
    @OutOfLine
    public static int[] currentBacktrace() {
        return backtrace(currentSite(), callDepth());
    }

    /** The pending exception, which is made only now if it came from a failed check. */
    @OutOfLine
    static Throwable takeException() {
        Object record = record();
        int site = Raw.getInt(record, Layout.site());
        int first = Raw.getInt(record, Layout.firstArgument());
        int second = Raw.getInt(record, Layout.secondArgument());
        Raw.putLong(record, Layout.site(), 0);
        Raw.putLong(record, Layout.firstArgument(), 0);
        Raw.putLong(record, Layout.secondArgument(), 0);
        int cause = site & Layout.causeMask();
        if (cause == Layout.unwindCause()) {
            return (Throwable) objectAt(Raw.heap(), Raw.getLong(record, Layout.exception()));
        }
        // Before any further call overwrites the sites.
        int[] backtrace = backtrace(site, Raw.getInt(record, Layout.depth()));
        Throwable exception = createException(cause, first, second);
        ((Target_java_lang_Throwable) (Object) exception).backtrace = backtrace;
        return exception;
    }

    private static int[] backtrace(int site, int depth) {
        int[] sites = new int[Math.min(depth + 1, MAX_BACKTRACE)];
        sites[0] = site;
        for (int i = 1; i < sites.length; i++) {
            sites[i] = Raw.getInt(record(), Layout.callSites() + 4L * (depth - i));
        }
        return sites;
    }

    /** Within the launch, or the batch. */
    static native int index();

    private static native Object record();

    private static native int callDepth();

    private static native int currentSite();

    private static native Object objectAt(Object base, long offset);

    private static native Throwable createException(int cause, int first, int second);
}
