package graal_py.bridge;

import graal_py.bridge.Refusal.Scope;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The compiler as a child Python process, which starts at the first request and dies with the JVM. */
public final class CompilerProcess extends Channel {
    private static final String MODULE = "graal_py_hotspot_hsail.cli.serve";

    /** The usual compiler, and one for a GPU's kernels, so that those do not delay the others. */
    private static final CompilerProcess[] RUNNING = new CompilerProcess[2];
    private static Refusal failure;

    private final Process process;
    private volatile boolean isStopped;
    private Refusal loss;

    private CompilerProcess(Process process) {
        super(process.getInputStream(), process.getOutputStream());
        this.process = process;
    }

    /** Returns the channel to the compiler, which it starts if need be, or throws a Refusal. */
    public static Channel channel() {
        return channel(0);
    }

    /** Returns the channel for a GPU's kernels. If every job waits for its kernel anyway, it is the usual one. */
    public static Channel cardChannel() {
        return channel(Settings.current().offloadsAlways() ? 0 : 1);
    }

    private static synchronized Channel channel(int number) {
        if (RUNNING[number] == null && failure == null) {
            try {
                RUNNING[number] = new CompilerProcess(command().start());
                Shutdown.atEnd(RUNNING[number]::stop);
            } catch (IOException e) {
                failure = new Refusal(Scope.COMPILER, "cannot start the compiler: " + e.getMessage());
            }
        }
        if (failure != null) {
            throw failure;
        }
        return RUNNING[number];
    }

    private static ProcessBuilder command() {
        List<String> words = new ArrayList<>(List.of(Toolchain.python(), "-P", "-m", MODULE));
        words.add("--jdk=" + System.getProperty("java.home"));
        words.add("--toolchain=" + Toolchain.digest());
        words.addAll(Settings.current().compilerFlags);
        ProcessBuilder builder = new ProcessBuilder(words);
        String path = System.getenv("PYTHONPATH");
        builder.environment().put("PYTHONPATH", Toolchain.root() + (path == null ? "" : File.pathSeparator + path));
        return System.getenv("GRAAL_PY_TRACEBACK") == null ? builder : builder.redirectError(Redirect.INHERIT);
    }

    /** Ends the child, since HotSpot would wait 0.3 s for the threads that are blocked on it. */
    private void stop() {
        isStopped = true;
        process.toHandle().destroyForcibly();
    }

    @Override
    protected synchronized Refusal loss() {
        if (isStopped) {
            return new Refusal(Scope.SHUTDOWN, "the program ended before the compiler had finished");
        }
        if (loss == null) {
            loss = new Refusal(Scope.COMPILER, "the compiler has stopped: " + lastWords());
        }
        return loss;
    }

    private String lastWords() {
        try {
            if (!process.waitFor(1, TimeUnit.SECONDS)) {
                process.toHandle().destroyForcibly();
                return "a request to it was cut short";
            }
            String said = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            return said.isEmpty() ? "exit status " + process.exitValue() : said.substring(said.lastIndexOf('\n') + 1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return e.toString();
        } catch (IOException e) {
            return e.toString();
        }
    }
}
