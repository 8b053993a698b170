package graal_py.streams;

import graal_py.bridge.Messages;
import graal_py.bridge.Refusal;
import graal_py.bridge.Refusal.Scope;
import graal_py.bridge.Settings;
import graal_py.copying.Trip;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A site is a line of the program that starts parallel streams. It keeps the record of their jobs. */
final class StreamSite {
    private static final Map<String, StreamSite> SITES = new LinkedHashMap<>();
    private static final boolean IS_REPORTED = Settings.current().reports;

    static volatile boolean hasAnyLaunched;

    final String name;

    private final Set<String> devices = new LinkedHashSet<>();
    private long launches;
    private double compileSeconds;
    private double copySeconds;
    private double kernelSeconds;
    private long itemsInPlace;
    private long itemsHandedBack;
    /** The number of compilations that are under way, and when the first of them began. */
    private int compilations;
    private long compilingSince;

    /** Why a job could not be offloaded, and why one was not worth it. Either may be null. */
    private String refusal;
    private volatile String explanation;
    /** Why jobs work on a copy, and why they do not go to the GPU. Either may be null. */
    private volatile String whyCopied;
    private volatile String whyNotOnCard;
    /** Why the latest launch on a mirror was undone, so that a copy was tried, or null. */
    private volatile String whyUndone;
    private boolean wasCutShort;

    private StreamSite(String name) {
        this.name = name;
    }

    static StreamSite of(Caller caller) {
        String key = caller.frame().getClassName() + " " + caller.name();
        synchronized (SITES) {
            StreamSite site = SITES.get(key);
            if (site == null) {
                SITES.put(key, site = new StreamSite(caller.name()));
            }
            return site;
        }
    }

    static List<StreamSite> all() {
        synchronized (SITES) {
            return new ArrayList<>(SITES.values());
        }
    }

    void countLaunch(String device, boolean isNewJob) {
        if (!hasAnyLaunched) {
            hasAnyLaunched = true;
        }
        if (IS_REPORTED) {
            synchronized (this) {
                launches += isNewJob ? 1 : 0;
                devices.add(device);
            }
        }
    }

    void countPiece(long nanos, long items, long handedBack) {
        if (IS_REPORTED) {
            synchronized (this) {
                kernelSeconds += 1e-9 * nanos;
                itemsInPlace += items;
                itemsHandedBack += handedBack;
            }
        }
    }

    synchronized void countTrip(Trip trip) {
        compileSeconds += trip.compileSeconds;
        copySeconds += trip.copySeconds;
        kernelSeconds += trip.kernelSeconds;
    }

    synchronized void beginCompiling() {
        compilingSince = compilations++ == 0 ? System.nanoTime() : compilingSince;
    }

    synchronized void endCompiling() {
        compileSeconds += --compilations == 0 ? 1e-9 * (System.nanoTime() - compilingSince) : 0;
    }

    /** Gives the report the reason why jobs are better off on the JVM, or null if they are not. */
    void explain(String reason) {
        explanation = reason;
    }

    void explainCopy(String reason) {
        whyCopied = reason;
    }

    void explainUndoing(String reason) {
        whyCopied = whyUndone = reason;
    }

    void explainCard(String reason) {
        whyNotOnCard = reason;
    }

    /** Says why a job stays on the JVM, wholly or partly, the first time. If it must not stay, this ends the process. */
    void fallBack(Refusal why, boolean mustNotStay, boolean isPartly) {
        boolean isFirst;
        synchronized (this) {
            wasCutShort |= why.scope == Scope.SHUTDOWN;
            isFirst = refusal == null && why.scope != Scope.SHUTDOWN;
            refusal = isFirst ? why.getMessage() : refusal;
        }
        if (mustNotStay && Settings.current().requiresOffload && why.scope != Scope.SHUTDOWN) {
            Report.fail("cannot offload " + name + ": " + why.getMessage());
        } else if (why.scope == Scope.COMPILER) {
            Report.lackCompiler(why.getMessage());
        } else if (isFirst) {
            Messages.say(name + (isPartly ? " runs some of its stages on the JVM: " : " stays on the JVM: ") + why.getMessage());
        }
    }

    /** Returns the site's row of the report. */
    synchronized Object[] cells() {
        double compiling = compileSeconds + (compilations > 0 ? 1e-9 * (System.nanoTime() - compilingSince) : 0);
        String device = launches == 0 ? "JVM" : String.join("+", devices);
        String reason = reason();
        if (launches > 0 && !reason.isEmpty()) {
            reason = "at times: " + reason;
        } else if (launches > 0 && whyCopied != null && copySeconds > 0 && !devices.contains("sim")) {
            reason = "on a copy: " + whyCopied.split("\n")[0];
        } else if (launches > 0 && whyNotOnCard != null) {
            reason = "off the GPU: " + whyNotOnCard.split("\n")[0];
        }
        return new Object[] {name, launches, device, time(compiling), time(copySeconds), time(kernelSeconds), reason};
    }

    private String reason() {
        if (refusal != null) {
            String last = refusal.split("\n")[0];
            return whyUndone == null ? last : whyUndone + "; then " + last;
        }
        if (wasCutShort || compilations > 0 && launches == 0) {
            return "the program ended before the compiler had finished";
        }
        if (explanation != null) {
            return explanation.split("\n")[0];
        }
        if (itemsHandedBack > 0) {
            return "the kernel left " + itemsHandedBack + " of " + itemsInPlace + " items to the JVM";
        }
        return launches == 0 ? "nothing to do" : "";
    }

    private String time(double seconds) {
        return seconds == 0 && launches == 0 ? "-" : String.format(Locale.ROOT, "%.1f ms", 1e3 * seconds);
    }
}
