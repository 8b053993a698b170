package graal_py.streams;

import graal_py.bridge.Arguments;
import graal_py.bridge.Cache;
import graal_py.bridge.ClassFiles;
import graal_py.bridge.Classes;
import graal_py.bridge.Recipe;
import graal_py.bridge.Refusal;
import graal_py.bridge.Shutdown;
import graal_py.bridge.Wire;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A verdict is what one run of a program tells the next about a kernel, through the cache. */
final class Verdict implements Runnable {
    enum Outcome {
        UNKNOWN,
        /** The jobs were long enough to want a kernel, but that run could not have one. */
        HOT,
        /** The program ended while the kernel was being compiled. */
        UNFINISHED,
        /** The run was too short to get the kernel or to gain from it. That says nothing about a longer one. */
        BRIEF,
        GAINS,
        LOSES,
        REFUSED
    }

    /** A loss says nothing about jobs that are so many times larger than those that were tried. */
    private static final int GROWTH = 4;
    /** After so many runs that ended too soon, the program counts as brief. One is enough if no compilation could be so quick. */
    private static final int MAX_ATTEMPTS = 3;
    private static final long QUICKEST_COMPILATION_NANOS = 1_500_000_000;

    Outcome outcome = Outcome.UNKNOWN;
    String reason = "";
    /** The time that the jobs had taken in the run that gave the verdict, summed over threads. */
    long workNanos;

    private final String key;
    private final Contest host;
    /** The number of runs that have ended during the compilation. It counts only while that is the outcome. */
    private int attempts;
    private long items;
    private long unfinishedSince;
    /** The name and the digest of each class that has been compiled. */
    private List<Object> stamps = List.of();
    private volatile Outcome latest;

    /** Recalls the verdict on a recipe, for one way of running it and for jobs of some size. */
    Verdict(String way, Recipe recipe, long jobSize, Contest host) {
        this.host = host;
        Classes classes = new Classes(recipe.home());
        key = List.of("verdict", way, Runtime.getRuntime().availableProcessors(), recipe.plain(classes)).toString();
        byte[] entry = Cache.read(key);
        if (entry != null) {
            Arguments in = new Arguments(Wire.decode(entry));
            outcome = Outcome.valueOf(in.text());
            reason = in.text();
            attempts = in.integer();
            items = in.number();
            workNanos = in.number();
            stamps = in.items();
            outcome = outcome == Outcome.UNFINISHED && attempts >= MAX_ATTEMPTS ? Outcome.BRIEF : outcome;
            boolean isOutgrown = outcome == Outcome.LOSES && jobSize / GROWTH > items;
            if (isOutgrown || outcome != Outcome.GAINS && outcome != Outcome.BRIEF && !isCurrent(classes)) {
                outcome = Outcome.UNKNOWN;
            }
        }
        items = Math.max(items, jobSize);
        latest = outcome;
        Shutdown.atEnd(this);
    }

    private boolean isCurrent(Classes classes) {
        try {
            for (Object row : stamps) {
                Arguments stamp = new Arguments(row);
                Class<?> type = classes.find(stamp.text());
                if (type == null || !Arrays.equals((byte[]) stamp.next(), Cache.digest(ClassFiles.of(type)))) {
                    return false;
                }
            }
            return true;
        } catch (Refusal e) {
            return false;
        }
    }

    /** Writes an outcome at once. It holds until one of the classes that have been compiled changes. */
    synchronized void record(Outcome now, String why) {
        stamps = new ArrayList<>();
        for (Map.Entry<Class<?>, byte[]> file : ClassFiles.captured().entrySet()) {
            stamps.add(List.of(file.getKey().getName(), Cache.digest(file.getValue())));
        }
        attempts = outcome == Outcome.UNFINISHED ? attempts + 1 : 1;
        unfinishedSince = System.nanoTime();
        reason = why;
        latest = now;
        write();
    }

    /** Notes how the kernel is faring. That is written when the program ends. */
    void revise(Outcome now) {
        if (latest != now && latest != Outcome.REFUSED) {
            latest = now;
        }
    }

    @Override
    public synchronized void run() {
        boolean wasCompiling = unfinishedSince != 0 && latest == Outcome.UNFINISHED;
        if (wasCompiling && System.nanoTime() - unfinishedSince < QUICKEST_COMPILATION_NANOS) {
            latest = Outcome.BRIEF;
        }
        if (wasCompiling || latest != outcome) {
            write();
        }
    }

    private void write() {
        outcome = latest;
        Cache.write(key, Wire.encode(List.of(outcome.name(), reason, attempts, items, host.spent(), stamps)));
    }
}
