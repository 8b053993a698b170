package graalpy.vm;

import graalpy.api.Raw;

/**
 * The targets of foreign calls. Each notes a failure in a record, from which a handler or else the
 * host makes the exception.
 */
final class Stubs {
    private Stubs() {}

    static void createNullPointerException(Object record, int site) {
        note(record, Layout.site(), site);
    }

    static void createDivisionByZeroException(Object record, int site) {
        note(record, Layout.site(), site);
    }

    static void createOutOfBoundsException(Object record, int site, int index, int length) {
        note(record, site, index, length);
    }

    static void createNegativeArraySizeException(Object record, int site, int length) {
        note(record, site, length, 0);
    }

    static void createArrayStoreException(Object record, int site, int valueHub) {
        note(record, site, valueHub, 0);
    }

    static void createClassCastException(Object record, int site, int valueHub, int wantedHub) {
        note(record, site, valueHub, wantedHub);
    }

    static void createOutOfMemoryError(Object record, int site) {
        note(record, Layout.site(), site);
    }

    static void createStackOverflowError(Object record, int site) {
        note(record, Layout.site(), site);
    }

    static void unwindException(Object record, int site) {
        note(record, Layout.site(), site);
    }

    static void trap(Object record, int site) {
        reportFailure(record, site);
    }

    /** A trap outranks any exception, which would promise that the other work-items finished. */
    static void reportFailure(Object record, int site) {
        long rank = (site & Layout.causeMask()) == Layout.trapCause() ? Long.MIN_VALUE : 0;
        Raw.getAndMaxUnsigned(record, Layout.site(), rank | ranked(site));
    }

    private static void note(Object record, int site, int first, int second) {
        note(record, Layout.site(), site);
        note(record, Layout.firstArgument(), first);
        note(record, Layout.secondArgument(), second);
    }

    private static void note(Object record, int word, int value) {
        Raw.getAndMaxUnsigned(record, word, ranked(value));
    }

    /** Of all the work-items that write to one word, the lowest wins. */
    private static long ranked(int value) {
        return (long) (Integer.MAX_VALUE - WorkItem.index()) << 32 | value & 0xffffffffL;
    }
}
