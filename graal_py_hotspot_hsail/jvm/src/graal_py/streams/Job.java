package graal_py.streams;

import graal_py.bridge.ClassFiles;
import graal_py.bridge.Settings;
import graal_py.bridge.Slot;
import graal_py.streams.Hooks.Task;
import java.util.Arrays;
import java.util.List;
import java.util.Spliterator;

/**
 * A job is one run of a parallel stream, or of the part of one between two stateful stages. Its
 * classes lead to its {@link Placement}, so the stack is walked only for the first job of a kind.
 */
final class Job {
    /** Under these settings each job is slow to start anyway, and the report can be exact. */
    private static final boolean FINDS_EACH_SITE = Settings.current().reports && Settings.current().offloadsAlways();

    final Task task;
    final Object last;
    /** The terminal operation, or for a forEach the chain of sinks that ends in it. It may be null. */
    final Object terminal;
    /** The function of each stage from first to last, or null. */
    final Object[] functions;
    /** The function that the terminal operation calls, and the program's own within that. They may be null. */
    final Object terminalFunction;
    final Object action;
    /** Only a collector has any. */
    final List<KeyFunction> keyFunctions;
    /** The number of items, counted from the first, beyond which none will be used. */
    final long wanted;
    /** The site is null if the program has not asked for the job, or the job does nothing of the program's. */
    final StreamSite site;

    /** Only {@link Placement#start} may change it. */
    Placement placement;
    /** About how many items there are, or 0 if that is unknown or nothing needs to know. */
    long size;
    /** What a device has made of the first items before the JDK's tasks started, for the leaves to take. */
    PieceResults prefetched;
    /** What has been reduced on a device before the JDK's tasks started. One leaf takes it. */
    volatile Tally carry;
    /** The source as it was before some of its items were taken off it, or null. */
    Spliterator<?> origin;
    /** Items that were taken off it for a launch that was then refused, or null. Their order does not matter. */
    Items unused;
    /** Whether the items that are left must not go to a kernel. */
    volatile boolean staysOnJvm;

    private Object beforeFirst;
    private String lastDevice;

    Job(Task task, Object last, Spliterator<?> source, Object terminal, long wanted) {
        this.task = task;
        this.last = last;
        this.terminal = terminal;
        this.wanted = wanted;
        functions = new Object[Stage.depthOf(last)];
        Class<?>[] key = new Class<?>[2 * functions.length + 5];
        int links = 0;
        beforeFirst = last;
        for (int i = functions.length - 1; i >= 0; i--, beforeFirst = Stage.before(beforeFirst)) {
            Stage stage = Stage.of(beforeFirst);
            functions[i] = stage.function == null ? null : stage.function.get(beforeFirst);
            links += stage.kind == Stage.Kind.MARK ? 0 : 1;
            key[2 * i] = beforeFirst.getClass();
            key[2 * i + 1] = classOf(functions[i]);
        }
        Object operation = task == Task.FOR_EACH ? Stage.downstream(terminal, links) : terminal;
        terminalFunction = Terminal.functionOf(operation);
        Slot wrapped = Terminal.wrappedBy(terminalFunction);
        action = wrapped == null ? terminalFunction : wrapped.get(terminalFunction);
        key[key.length - 5] = source.getClass();
        key[key.length - 4] = beforeFirst.getClass();
        key[key.length - 3] = classOf(operation);
        key[key.length - 2] = classOf(terminalFunction);
        key[key.length - 1] = classOf(action);
        keyFunctions = task == Task.REDUCE ? KeyFunction.allOf(terminalFunction) : List.of();
        for (KeyFunction function : keyFunctions) {
            key = Arrays.copyOf(key, key.length + 2);
            key[key.length - 2] = function.accumulator().getClass();
            key[key.length - 1] = classOf(function.get());
        }
        Object variant = task == Task.MATCH ? Terminal.matchKindOf(terminalFunction) : task;
        placement = Placements.find(key, variant);
        if (placement == null || placement.epoch != ClassFiles.epoch()) {
            placement = Placements.add(key, variant, newPlacement(source));
        }
        Caller caller = FINDS_EACH_SITE && placement.site != null ? Caller.find() : null;
        site = caller == null ? placement.site : StreamSite.of(caller);
    }

    private static Class<?> classOf(Object object) {
        return object == null ? null : object.getClass();
    }

    private Placement newPlacement(Spliterator<?> source) {
        Caller caller = Caller.find();
        Plan plan = new Plan(this, Items.rangeTypeOf(source), caller == null ? "" : caller.operation());
        boolean isPart = followsStatefulStage() || !Stage.isLast(last);
        StreamSite where = caller == null || isPart && plan.isEmpty ? null : StreamSite.of(caller);
        return Settings.current().offloadsAlways() ? new OnDemand(plan, where) : new ByMerit(plan, where);
    }

    boolean followsStatefulStage() {
        return Stage.before(beforeFirst) != null;
    }

    /** Returns the stages from the one that the items come from to the last. */
    Object[] stages() {
        Object[] stages = new Object[functions.length + 1];
        Object stage = last;
        for (int i = functions.length; i >= 0; i--, stage = Stage.before(stage)) {
            stages[i] = stage;
        }
        return stages;
    }

    /** Counts the job as one launch, however many pieces of it run on devices. */
    void noteLaunch(String device) {
        if (!device.equals(lastDevice)) {
            synchronized (this) {
                site.countLaunch(device, lastDevice == null);
                lastDevice = device;
            }
        }
    }

    /** Gives the carry to the first leaf that asks, and null to the others. */
    Tally takeCarry() {
        if (carry == null) {
            return null;
        }
        synchronized (this) {
            Tally taken = carry;
            carry = null;
            return taken;
        }
    }
}
