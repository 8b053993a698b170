package graal_py.streams;

import graal_py.bridge.ClassFiles;
import graal_py.bridge.Classes;
import graal_py.bridge.Lambdas;
import graal_py.bridge.Launch;
import graal_py.bridge.Memory;
import graal_py.bridge.Recipe.Sink;
import graal_py.bridge.Settings;
import graal_py.bridge.Slot;
import graal_py.streams.Hooks.Task;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Spliterator;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A job is one run of a parallel stream. Its classes lead to its {@link Placement}, so the stack is
 * walked only for the first job of a kind.
 */
final class Job {
    /** Each class keeps the placements in which it is the program's last, so that it can be unloaded. */
    private static final ClassValue<Map<List<Object>, Placement>> PLACEMENTS = new ClassValue<>() {
        @Override
        protected Map<List<Object>, Placement> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };
    /** The field in which a terminal operation keeps the function that tells it from others, or null. */
    private static final ClassValue<Slot> TERMINAL_FUNCTIONS = new ClassValue<>() {
        @Override
        protected Slot computeValue(Class<?> operation) {
            String name = Memory.findField(operation, "consumer") != null ? "consumer" : "val$operator";
            return Memory.findField(operation, name) == null ? null : Slot.of(operation, name);
        }
    };
    /** Under these settings each job is slow to start anyway, and the report can be exact. */
    private static final boolean FINDS_EACH_SITE = Settings.current().reports && Settings.current().offloadsAlways();

    final Task task;
    final Object last;
    /** The stages from first to last, and the function of each or null. */
    final Object[] stages;
    final Object[] functions;
    /** The function that the terminal operation calls, if it is known; for parallelSetAll, the generator. */
    final Object action;
    /** The array that parallelSetAll fills, or null. */
    final Object target;

    final Placement placement;
    /** The site is null if the program has not asked for the job, or the job does nothing of the program's. */
    final StreamSite site;

    /** About how many items there are, or 0 if that is unknown or nothing needs to know. */
    long size;
    /** What has been reduced on a device before the JDK's tasks started. One leaf takes it. */
    volatile Tally carry;
    /** The source as it was before some of its items were taken off it, or null. */
    Spliterator<?> origin;
    /** Whether the items that are left must not go to a kernel. */
    volatile boolean staysOnJvm;
    private boolean isLaunched;

    Job(Task task, Object last, Spliterator<?> source, Object terminal) {
        this.task = task;
        this.last = last;
        stages = new Object[Stage.depthOf(last)];
        functions = new Object[stages.length];
        Object[] key = new Object[2 * stages.length + 4];
        int links = 0;
        Object stage = last;
        for (int i = stages.length - 1; i >= 0; i--, stage = Stage.before(stage)) {
            Stage known = Stage.of(stage);
            stages[i] = stage;
            functions[i] = known.function == null ? null : known.function.get(stage);
            links += known.kind == Stage.Kind.MARK ? 0 : 1;
            key[2 * i + 4] = stage.getClass();
            key[2 * i + 5] = functions[i] == null ? null : functions[i].getClass();
        }
        Object operation = task == Task.FOR_EACH ? Stage.downstream(terminal, links) : terminal;
        Slot slot = operation == null ? null : TERMINAL_FUNCTIONS.get(operation.getClass());
        Object function = slot == null ? null : slot.get(operation);
        boolean setsAll = function != null && function.getClass().getClassLoader() == null
                && function.getClass().getNestHost() == Arrays.class;
        Slot[] captures = setsAll ? Lambdas.captures(function.getClass()) : null;
        target = setsAll ? captures[0].get(function) : null;
        action = setsAll ? captures[1].get(function) : function;
        key[0] = source.getClass();
        key[1] = operation == null ? task : operation.getClass();
        key[2] = target == null ? last.getClass() : function.getClass();
        key[3] = action == null ? null : action.getClass();
        placement = placementFor(key, source);
        Caller caller = FINDS_EACH_SITE && placement.site != null ? Caller.find() : null;
        site = caller == null ? placement.site : StreamSite.of(caller);
    }

    private Placement placementFor(Object[] key, Spliterator<?> source) {
        Class<?> owner = Job.class;
        for (Object part : key) {
            owner = part instanceof Class<?> type && type.getClassLoader() != null ? type : owner;
        }
        Map<List<Object>, Placement> known = PLACEMENTS.get(owner);
        List<Object> classes = Arrays.asList(key);
        Placement found = known.get(classes);
        if (found != null && found.epoch == ClassFiles.epoch()) {
            return found;
        }
        Caller caller = Caller.find();
        Plan plan = new Plan(this, source, caller == null ? "" : caller.operation());
        StreamSite where = caller == null || stages.length == 0 && !Stage.isLast(last) ? null : StreamSite.of(caller);
        Placement made = Settings.current().offloadsAlways() ? new OnDemand(plan, where) : new ByMerit(plan, where);
        known.remove(classes, found);
        found = known.putIfAbsent(classes, made);
        return found == null ? made : found;
    }

    /** Tells whether a stage's function is the JDK's own, with which {@code boxed} boxes. */
    boolean isBoxing(int index) {
        return functions[index] != null && Classes.isOfJdk(functions[index].getClass())
                && functions[index].getClass().getPackageName().equals("java.util.stream");
    }

    /** Starts a launch that takes some items through the stages that a kernel runs. */
    Launch.Builder through(Items items) {
        Launch.Builder builder = items.builder();
        for (int i = 0; i < placement.plan.covered; i++) {
            Stage stage = Stage.of(stages[i]);
            if (stage.function != null) {
                builder.call(functions[i], stage.function.type, true, stage.kind == Stage.Kind.FILTER);
            }
        }
        return builder;
    }

    /** Returns the launch that runs some items to their end, for a job whose sink is NONE or STORE. */
    Launch toEnd(Items items) {
        Plan plan = placement.plan;
        Launch.Builder builder = through(items).call(action, plan.actionInterface, true, false);
        return plan.sink == Sink.STORE ? builder.storeInto(target) : builder.build();
    }

    /** Counts the job as one launch on a device, however many pieces of it run there. */
    void noteLaunch(String device) {
        if (!isLaunched) {
            synchronized (this) {
                if (!isLaunched) {
                    isLaunched = true;
                    site.countLaunch(device);
                }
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
