package graalpy.vm;

import graalpy.api.OutOfLine;
import graalpy.jdk.Target_java_lang_Class;

/** Throwable.getStackTrace on a device. The host sets the tables after each compilation. */
public final class StackTraces {
    /** For each site and then for the end, where its frames start in the tables below. */
    private static volatile int[] firstFrames = {};
    /** The class, method and file of each frame. */
    private static volatile String[] names = {};
    private static volatile int[] lines = {};

    private StackTraces() {}

    @OutOfLine
    public static StackTraceElement[] of(Object exception, int[] sites) {
        int count = 0;
        for (int site : sites) {
            count += firstFrames[index(site) + 1] - firstFrames[index(site)];
        }
        StackTraceElement[] frames = new StackTraceElement[count];
        int kept = 0;
        for (int site : sites) {
            for (int at = firstFrames[index(site)]; at < firstFrames[index(site) + 1]; at++) {
                String holder = names[3 * at];
                String method = names[3 * at + 1];
                if (kept > 0 || !constructs(exception, holder, method)) {
                    String file = names[3 * at + 2];
                    frames[kept++] = new StackTraceElement(holder, method, file, lines[at]);
                }
            }
        }
        return java.util.Arrays.copyOf(frames, kept);
    }

    private static int index(int site) {
        return site / (Layout.causeMask() + 1);
    }

    /** As in HotSpot, the stack starts where the exception's constructor was called. */
    private static boolean constructs(Object exception, String holder, String method) {
        for (Target_java_lang_Class type : Types.of(exception).vmSupertypes) {
            if (type.name.equals(holder)) {
                return method.equals("<init>") || method.equals("fillInStackTrace");
            }
        }
        return false;
    }
}
