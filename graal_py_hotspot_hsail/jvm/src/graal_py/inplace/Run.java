package graal_py.inplace;

import graal_py.bridge.Memory;
import graal_py.inplace.Point.Action;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import jdk.internal.vm.annotation.DontInline;

/** Runs work-items in a workspace, slice by slice, and brings each one that stops to its end. */
final class Run {
    /** A work-item with more stopped frames has overflowed its stack, as it would have on the JVM. */
    private static final int MAX_DEPTH = 100_000;
    private static final int MAX_SHOWN = 1024;
    private static final String OUR_PACKAGE = Run.class.getPackageName() + ".";

    final Workspace workspace;
    /** The next of the kernel's runs that no thread is using. */
    Run nextIdle;

    private final NativeKernel kernel;
    private final Log log;
    private int handedBack;

    Run(NativeKernel kernel, Workspace workspace) {
        this.kernel = kernel;
        this.workspace = workspace;
        log = new Log(workspace);
    }

    /** Returns how many of the work-items it has handed back. */
    int all(int count, IntConsumer onJvm) {
        handedBack = 0;
        for (int first = 0, next; first < count; first = next) {
            next = workspace.run(first, count);
            if (next < 0) {
                return handedBack + NativeKernel.handBack(first, count, onJvm);
            }
            if (workspace.hasLog()) {
                int start = Math.max(first, next - WorkspaceLayout.MAX_BATCH);
                finishAll(start, log.read(start, next - start), onJvm);
            }
        }
        return handedBack;
    }

    /** Finishes the work-items of a batch, even after one has thrown, since the others may be half done. */
    @DontInline
    private void finishAll(int first, Frame[] stopped, IntConsumer onJvm) {
        Throwable earliest = null;
        for (int index = 0; index < stopped.length; index++) {
            if (stopped[index] != null) {
                try {
                    if (!finish(first + index, stopped[index])) {
                        handedBack++;
                        onJvm.accept(first + index);
                    }
                } catch (Throwable thrown) {
                    earliest = earliest == null ? thrown : earliest;
                }
            }
        }
        if (earliest != null) {
            Memory.raise(earliest);
        }
    }

    /** Serves and resumes a work-item's frames until none is left. Returns false if it is handed back instead. */
    private boolean finish(int item, Frame innermost) throws Throwable {
        BitsOrReference result = BitsOrReference.NOTHING;
        Throwable thrown = null;
        int depth = 0;
        for (Frame frame = innermost; frame != null; ) {
            Point point = frame.point;
            if (point.action == Action.CALL_VIRTUAL || point.action == Action.HAND_BACK) {
                kernel.noteMiss(point.arity > 0 ? frame.references[0] : null);
            }
            if (point.action == Action.HAND_BACK) {
                return false;
            }
            if (point.action != Action.AWAIT) {
                try {
                    result = point.perform(frame, workspace.code);
                    if (point.action == Action.CONSTRUCT || point.action == Action.MAKE_EXCEPTION) {
                        showFrames(result.reference(), frame);
                    }
                } catch (Throwable e) {
                    thrown = e;
                    if (point.action != Action.THROW) {
                        showFrames(e, frame);
                    }
                }
            }
            Frame stopped = frame;
            frame = frame.caller;
            depth--;
            if (point.resumer == 0 || thrown != null && !point.catches) {
                continue;
            }
            if (depth > MAX_DEPTH || !workspace.resume(item, stopped, result, thrown)) {
                showFrames(thrown = new StackOverflowError(), stopped);
                continue;
            }
            thrown = null;
            Frame inner = workspace.hasLog() ? log.read(item, 1)[0] : null;
            if (inner != null) {
                Frame outer = inner;
                for (depth++; outer.caller != null; depth++) {
                    outer = outer.caller;
                }
                outer.caller = frame;
                frame = inner;
            }
        }
        if (thrown != null) {
            throw thrown;
        }
        return true;
    }

    /** Puts a work-item's frames in the place of our own, in the stack trace of an exception that was made for it. */
    private static void showFrames(Object made, Frame innermost) {
        if (!(made instanceof Throwable exception)) {
            return;
        }
        List<StackTraceElement> trace = new ArrayList<>(Arrays.asList(exception.getStackTrace()));
        int start = 0;
        while (start < trace.size() && !isOurs(trace.get(start))) {
            start++;
        }
        int end = start;
        while (end < trace.size() && isOurs(trace.get(end))) {
            end++;
        }
        if (start == end) {
            return;
        }
        List<StackTraceElement> ours = trace.subList(start, end);
        ours.clear();
        for (Frame frame = innermost; frame != null && ours.size() < MAX_SHOWN; frame = frame.caller) {
            ours.addAll(Arrays.asList(frame.point.stack));
        }
        exception.setStackTrace(trace.toArray(new StackTraceElement[0]));
    }

    private static boolean isOurs(StackTraceElement frame) {
        return frame.getClassName().startsWith(OUR_PACKAGE);
    }
}
