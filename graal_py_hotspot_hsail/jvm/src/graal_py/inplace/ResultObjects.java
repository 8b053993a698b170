package graal_py.inplace;

import graal_py.bridge.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Fills a card's arrays of results with real objects, from the image of its scratch area.
 *
 * <p>A work-item cannot pass a new object to another, so idle threads of the common pool each take
 * a part of the work-items. Nobody waits for a thread that has not started.
 */
final class ResultObjects implements Runnable {
    /** A part has about so many bytes of the image. */
    private static final int PART_SIZE = 256 << 10;

    private final Hotspot hotspot;
    private final Slots slots;
    private final long image;
    private final Object[][] outside;
    /** The one of the arrays that has the logs of {@link DeferredStores}, or null. */
    private final Object[] logs;
    private final List<Object[]> arrays = new ArrayList<>();
    private final List<Long> offsets = new ArrayList<>();

    private int items;
    private int parts;
    private final AtomicInteger claimed = new AtomicInteger();
    private final Semaphore finished = new Semaphore(0);
    private volatile Throwable failure;

    ResultObjects(Hotspot hotspot, Slots slots, long image, Object[][] outside, Object[] logs) {
        this.hotspot = hotspot;
        this.slots = slots;
        this.image = image;
        this.outside = outside;
        this.logs = logs;
    }

    /** Adds an array with an element for each work-item, given where its stand-in lies in the image. */
    void add(Object[] array, long offset) {
        arrays.add(array);
        offsets.add(offset + Memory.elementsOffset(Object[].class));
    }

    void make(int workItems, long imageSize) {
        items = workItems;
        parts = (int) Math.min(imageSize / PART_SIZE + 1, items);
        for (int helper = Math.min(parts - 1, ForkJoinPool.getCommonPoolParallelism()); helper > 0; helper--) {
            ForkJoinPool.commonPool().execute(this);
        }
        run();
        finished.acquireUninterruptibly(parts);
        if (failure != null) {
            Memory.raise(failure);
        }
    }

    @Override
    public void run() {
        for (long part; (part = claimed.getAndIncrement()) < parts; finished.release()) {
            try {
                makePart((int) (part * items / parts), (int) ((part + 1) * items / parts));
            } catch (RuntimeException | Error e) { // The heap may be full.
                failure = e;
            }
        }
    }

    private void makePart(int from, int to) {
        NewObjects objects = new NewObjects(hotspot, slots, null, image) {
            @Override
            Object outside(int number) {
                return outside[number / outside[0].length][number % outside[0].length];
            }
        };
        for (int index = 0; index < arrays.size(); index++) {
            objects.fillElements(arrays.get(index), offsets.get(index), from, to);
        }
        objects.fillAll();
        if (logs != null) {
            DeferredStores.replay(logs, from, to);
        }
    }
}
