package graal_py.bridge;

import java.io.File;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.internal.module.Modules;
import sun.launcher.LauncherHelper;

/** Does what the {@code java} launcher does once it has a JVM: runs main, waits, and exits. */
public final class Program implements Runnable {
    private static final int SOURCE_MODE = 4;
    private static final int UNCAUGHT_STATUS = 1;

    private final int mode;
    private final String what;
    private final String[] arguments;
    private int status = UNCAUGHT_STATUS;

    private Program(int mode, String what, String[] arguments) {
        this.mode = mode;
        this.what = what;
        this.arguments = arguments;
    }

    /** Never returns. {@code mode} is LauncherHelper's, and says whether {@code what} is a class or a jar. */
    public static void run(int mode, String what, String[] arguments)
            throws InterruptedException, ReflectiveOperationException {
        String path = System.getProperty("java.class.path"); // JPype has put its own jar last.
        System.setProperty("java.class.path", path.substring(0, Math.max(path.lastIndexOf(File.pathSeparator), 0)));
        removeHookOfJPype();
        Thread.currentThread().setName("graal-py launcher");
        Program program = new Program(mode, what, arguments);
        Thread main = new Thread(program, "main");
        main.setDaemon(false);
        main.setContextClassLoader(ClassLoader.getSystemClassLoader());
        main.start();
        for (Thread running = main; running != null; running = anyOtherThread()) {
            running.join();
        }
        System.exit(program.status);
    }

    /** It would interrupt the program's threads, its own hooks among them, and cut off the host. */
    private static void removeHookOfJPype() throws ReflectiveOperationException {
        Field hooks = Class.forName("java.lang.ApplicationShutdownHooks").getDeclaredField("hooks");
        for (Object hook : ((Map<?, ?>) Memory.read(null, hooks)).keySet().toArray()) {
            Field holder = Memory.findField(Thread.class, "holder"); // From JDK 19 on.
            Object task = holder == null
                    ? Memory.read(hook, Thread.class.getDeclaredField("target"))
                    : Memory.read(Memory.read(hook, holder), holder.getType().getDeclaredField("task"));
            if (task != null && task.getClass().getName().startsWith("org.jpype.")) {
                Runtime.getRuntime().removeShutdownHook((Thread) hook);
            }
        }
    }

    private static Thread anyOtherThread() {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!thread.isDaemon() && thread != Thread.currentThread()) {
                return thread;
            }
        }
        return null;
    }

    @Override
    public void run() {
        try {
            if (mode == SOURCE_MODE) {
                List<String> words = new ArrayList<>(List.of(arguments));
                words.add(0, what);
                invokeMain(LauncherHelper.checkAndLoadMain(true, mode, sourceLauncher()), words.toArray(new String[0]));
            } else {
                invokeMain(LauncherHelper.checkAndLoadMain(true, mode, what), arguments);
            }
            status = 0;
        } catch (InvocationTargetException e) {
            throwUncaught(e.getCause());
        } catch (ReflectiveOperationException | LinkageError e) {
            throwUncaught(e);
        }
    }

    private static String sourceLauncher() {
        String name = Runtime.version().feature() < 22 ? "Main" : "SourceLauncher";
        return "jdk.compiler/com.sun.tools.javac.launcher." + name;
    }

    /** LauncherHelper has checked that there is one. From Java 25 it may take nothing, and not be static. */
    private static void invokeMain(Class<?> type, String[] arguments) throws ReflectiveOperationException {
        Method main = findMain(type, String[].class);
        main = main == null ? findMain(type) : main;
        Object receiver = null;
        Memory.UNSAFE.ensureClassInitialized(type);
        for (Class<?> holder : List.of(type, main.getDeclaringClass())) {
            Modules.addOpens(holder.getModule(), holder.getPackageName(), Program.class.getModule());
        }
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            receiver = constructor.newInstance();
        }
        main.setAccessible(true);
        main.invoke(receiver, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
    }

    private static Method findMain(Class<?> type, Class<?>... parameters) {
        List<Method> methods = new ArrayList<>(List.of(type.getMethods()));
        for (Class<?> holder = type; holder != null; holder = holder.getSuperclass()) {
            methods.addAll(List.of(holder.getDeclaredMethods()));
        }
        for (Method method : methods) {
            if (method.getName().equals("main") && Arrays.equals(method.getParameterTypes(), parameters)
                    && !Modifier.isPrivate(method.getModifiers())) {
                return method;
            }
        }
        return null;
    }

    /** Without the frames below main, which {@code java} would not have. */
    private static void throwUncaught(Throwable exception) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable link = exception; link != null && seen.add(link); link = link.getCause()) {
            StackTraceElement[] frames = link.getStackTrace();
            int end = frames.length;
            if (Arrays.stream(frames).anyMatch(frame -> frame.getClassName().equals(Program.class.getName()))) {
                while (end > 0 && frames[end - 1].getClassName().matches("(java|jdk|graal_py)\\..*")) {
                    end--;
                }
            }
            link.setStackTrace(Arrays.copyOf(frames, end));
        }
        Memory.raise(exception);
    }
}
