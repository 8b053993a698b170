package graal_py.groups;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.IntConsumer;

/**
 * Runs one work-group on the JVM.
 *
 * <p>The work-items take turns, so every run is the same and no field here needs a lock. They start in
 * order on the caller's thread. One that waits at a meeting keeps its thread for the sake of its stack,
 * and another thread goes on with the rest.
 */
public final class Group {
    private static final int MAX_THREADS = 4096;

    private static final ExecutorService THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "graal-py work-item");
        thread.setDaemon(true);
        return thread;
    });

    final Shape shape;
    final Meeting barrier;

    private final int number;
    private final IntConsumer body;
    private final Meeting[] wavefronts;
    private final Map<Object, Object> arrays = new HashMap<>();
    /** The work-items whose meetings are over. */
    private final Queue<WorkItem> ready = new ArrayDeque<>();
    private final Semaphore finished = new Semaphore(0);
    private int started;
    private Failure lowest;

    private Group(Shape shape, int number, IntConsumer body) {
        this.shape = shape;
        this.number = number;
        this.body = body;
        int volume = shape.volume();
        barrier = new Meeting(volume, "only %d of the work-group's %d work-items reach this barrier");
        wavefronts = new Meeting[(volume - 1) / WorkItem.LANES + 1];
        for (int i = 0; i < wavefronts.length; i++) {
            int lanes = Math.min(WorkItem.LANES, volume - i * WorkItem.LANES);
            wavefronts[i] = new Meeting(lanes, "only %d of the wavefront's %d work-items reach this shuffle or ballot");
        }
    }

    /** Runs all the work-items of a range, and returns the failure of the lowest one that threw, or null. */
    public static Failure runAll(Shape shape, IntConsumer body) {
        Failure lowest = null;
        for (int number = 0; shape.count() > 0 && number < shape.count() / shape.volume(); number++) {
            Group group = new Group(shape, number, body);
            group.runNewItems();
            group.finished.acquireUninterruptibly();
            lowest = Failure.lowest(lowest, group.lowest);
        }
        return lowest;
    }

    private void runNewItems() {
        WorkItem outer = WorkItem.CURRENT.get();
        while (started < shape.volume()) {
            WorkItem item = new WorkItem(this, shape.flatten(number, started), started++);
            WorkItem.CURRENT.set(item);
            try {
                body.accept(item.id);
            } catch (Throwable thrown) {
                lowest = Failure.lowest(lowest, new Failure(item.id, thrown));
                excuse(barrier);
                excuse(wavefrontOf(item));
            }
        }
        WorkItem.CURRENT.set(outer);
        passTurn();
    }

    Meeting wavefrontOf(WorkItem item) {
        return wavefronts[item.place / WorkItem.LANES];
    }

    private void excuse(Meeting meeting) {
        meeting.expected--;
        adjournIfComplete(meeting);
    }

    private void adjournIfComplete(Meeting meeting) {
        if (meeting.isComplete()) {
            ready.addAll(meeting.adjourn());
        }
    }

    /** Returns when a meeting is over and it is the work-item's turn again. */
    void await(WorkItem item, Meeting meeting) {
        if (shape.volume() > MAX_THREADS) {
            throw new IllegalStateException("on a JVM, at most " + MAX_THREADS + " work-items of a group can wait for one another");
        }
        meeting.present.add(item);
        adjournIfComplete(meeting);
        passTurn();
        item.turn.acquireUninterruptibly();
    }

    /** Lets the next work-item run. If all that are left wait for others that will never come, they go on to throw. */
    private void passTurn() {
        if (started < shape.volume()) {
            THREADS.execute(this::runNewItems);
            return;
        }
        for (int i = 0; ready.isEmpty() && i <= wavefronts.length; i++) {
            ready.addAll((i < wavefronts.length ? wavefronts[i] : barrier).adjourn());
        }
        (ready.isEmpty() ? finished : ready.remove().turn).release();
    }

    Object arrayAt(Object site, Class<?> element, int length) {
        Object array = arrays.computeIfAbsent(site, key -> Array.newInstance(element, length));
        if (Array.getLength(array) != length) {
            throw new IllegalArgumentException("this call site's group array has " + Array.getLength(array) + " elements, not " + length);
        }
        return array;
    }
}
