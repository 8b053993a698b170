package graal_py.streams;

import static graal_py.bridge.Messages.ERR;
import static graal_py.bridge.Messages.say;

import graal_py.bridge.Settings;
import graal_py.inplace.Card;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;

/** Says what keeps all streams on the JVM, and as a task what became of them by the end. */
public final class Report implements Runnable {
    private static final int FAILURE_STATUS = 1;
    private static final AtomicBoolean HAS_LACKED_COMPILER = new AtomicBoolean();

    /** Says that no stream can be offloaded, and ends the process if that is required. */
    public static void giveUp(String reason) {
        if (Settings.current().requiresOffload) {
            fail(reason);
        }
        say("streams stay on the JVM: " + reason);
    }

    static void lackCompiler(String reason) {
        if (!HAS_LACKED_COMPILER.getAndSet(true)) {
            say("streams stay on the JVM: " + reason);
        }
    }

    /** Ends the process in a way that no handler or shutdown hook can stop. */
    static synchronized void fail(String message) {
        System.out.flush();
        say("error: " + message);
        printTable();
        Runtime.getRuntime().halt(FAILURE_STATUS);
    }

    @Override
    public void run() {
        if (Settings.current().requiresOffload && !StreamSite.hasAnyLaunched) {
            say("warning: offloading is required, but nothing was launched");
        }
        printTable();
    }

    private static void printTable() {
        if (!Settings.current().reports) {
            return;
        }
        List<StreamSite> sites = StreamSite.all();
        int width = "call site".length();
        for (StreamSite site : sites) {
            width = Math.max(width, site.name.length());
        }
        print(width, "call site", "launches", "device", "compile", "copy", "kernel", "stayed because");
        for (StreamSite site : sites) {
            print(width, site.cells());
        }
        if (Card.isOpen()) {
            say(Card.traffic());
        }
    }

    private static void print(int width, Object... cells) {
        ERR.println(String.format(Locale.ROOT, "%-" + width + "s  %8s  %-6s  %10s  %10s  %10s  %s", cells).stripTrailing());
    }
}
