package graal_py.bridge;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.BaseStream;

/** A place in the program that starts a parallel operation: where its jobs run, and their record. */
public final class Site {
    /** It keeps the int arithmetic of a reduction's loop from overflowing. */
    private static final int MAX_LAUNCH = 1 << 30;
    private static final int FAILURE_STATUS = 1;

    /** The process's own, whatever the program makes of System.err. */
    private static final PrintStream ERR = new PrintStream(new FileOutputStream(FileDescriptor.err), true);
    static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    private static final Map<Key, Site> SITES = new LinkedHashMap<>();

    private static Engine engine;
    private static boolean offloadsAlways;
    private static boolean isRequired;
    private static boolean isReported;

    private record Key(Class<?> holder, String method, String descriptor, int bci) {}

    private final String name;
    private final Payoff payoff = new Payoff();
    private String refusal;
    private String device;
    private long launches;
    private long runsOnJvm;
    private double compileSeconds;
    private double copySeconds;
    private double kernelSeconds;

    private Site(StackFrame caller) {
        boolean hasLine = caller.getFileName() != null && caller.getLineNumber() > 0;
        name = hasLine
                ? caller.getFileName() + ":" + caller.getLineNumber()
                : caller.getClassName() + "." + caller.getMethodName();
    }

    /** Before the program starts. */
    public static void configure(Engine launcher, boolean always, boolean required, boolean reported) {
        engine = launcher;
        offloadsAlways = always;
        isRequired = required;
        isReported = reported;
        if (reported) {
            Runtime.getRuntime().addShutdownHook(new Thread(Site::printReport, "graal-py report"));
        }
    }

    static Site ofCaller() {
        StackFrame caller = WALKER
                .walk(frames -> frames.filter(f -> f.getDeclaringClass().getClassLoader() != null).findFirst())
                .orElseThrow();
        Key key = new Key(
                caller.getDeclaringClass(), caller.getMethodName(), caller.getDescriptor(), caller.getByteCodeIndex());
        synchronized (SITES) {
            return SITES.computeIfAbsent(key, unused -> new Site(caller));
        }
    }

    /** Null if the stream must stay on the JVM. */
    Pipeline inspect(BaseStream<?, ?> stream) {
        try {
            return Pipeline.isUsed(stream) ? null : new Pipeline(stream);
        } catch (Refusal e) {
            fallBack(e.getMessage());
            return null;
        }
    }

    /** False if there are no items, and the JDK had best give the answer. */
    boolean run(Job job) {
        long size = job.size();
        for (long done = 0; done < size; ) {
            long left = size - done;
            if (offloadsAlways || payoff.favoursDevice(left)) {
                done += offload(job, done);
            } else {
                long part = payoff.nextPart(left);
                long start = System.nanoTime();
                job.runOnJvm(done, done + part);
                done += part;
                payoff.ranOnJvm(part, (System.nanoTime() - start) * 1e-9);
                countRunOnJvm(part == size);
            }
        }
        return size > 0;
    }

    /** Returns how many items are done. */
    private long offload(Job job, long from) {
        int count = (int) Math.min(job.size() - from, MAX_LAUNCH);
        Launch launch = job.launchFor(from, count);
        try {
            engine.run(launch);
        } catch (Refusal e) {
            fallBack(e.getMessage());
            payoff.wasRefused();
            job.runOnJvm(from, job.size());
            return job.size() - from;
        }
        payoff.ranOnDevice(count, launch);
        record(launch);
        launch.rethrow();
        job.collect();
        return count;
    }

    private synchronized void record(Launch launch) {
        launches++;
        device = launch.device;
        compileSeconds += launch.compileSeconds;
        copySeconds += launch.copySeconds;
        kernelSeconds += launch.kernelSeconds;
    }

    private synchronized void countRunOnJvm(boolean isWhole) {
        runsOnJvm += isWhole ? 1 : 0;
    }

    /** If offloading is required, this ends the process in a way that no handler can stop. */
    void fallBack(String reason) {
        if (isRequired) {
            synchronized (ERR) {
                remember(reason);
                System.out.flush();
                ERR.println("graal-py: error: cannot offload " + name + ": " + reason);
                printReport();
                Runtime.getRuntime().halt(FAILURE_STATUS);
            }
        }
        stay(reason);
    }

    /** Says why, the first time. */
    void stay(String reason) {
        if (remember(reason)) {
            ERR.println("graal-py: " + name + " stays on the JVM: " + reason);
        }
    }

    private synchronized boolean remember(String reason) {
        boolean isFirst = refusal == null;
        refusal = isFirst ? reason : refusal;
        return isFirst;
    }

    private synchronized String row(int width) {
        String reason = refusal != null ? refusal.lines().findFirst().orElse("")
                : launches == 0 && offloadsAlways ? "nothing to do"
                : launches == 0 || runsOnJvm > 0 ? payoff.verdict() : "";
        if (launches == 0) {
            return format(width, name, "0", "JVM", "-", "-", "-", reason);
        }
        return format(width, name, Long.toString(launches), device, milliseconds(compileSeconds),
                milliseconds(copySeconds), milliseconds(kernelSeconds), reason.isEmpty() ? "" : "at times: " + reason);
    }

    private static String milliseconds(double seconds) {
        return String.format(Locale.ROOT, "%.1f ms", 1e3 * seconds);
    }

    private static String format(int width, Object... cells) {
        return String.format("%-" + width + "s  %8s  %-6s  %10s  %10s  %10s  %s", cells).stripTrailing();
    }

    private static void printReport() {
        if (!isReported) {
            return;
        }
        List<Site> sites;
        synchronized (SITES) {
            sites = new ArrayList<>(SITES.values());
        }
        int width = sites.stream().mapToInt(site -> site.name.length()).reduce("call site".length(), Math::max);
        System.out.flush();
        ERR.println(format(width, "call site", "launches", "device", "compile", "copy", "kernel", "stayed because"));
        sites.forEach(site -> ERR.println(site.row(width)));
    }
}
