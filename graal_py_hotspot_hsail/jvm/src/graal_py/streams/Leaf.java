package graal_py.streams;

import graal_py.copying.Trip;
import graal_py.inplace.NativeKernel;
import graal_py.streams.Plan.Ending;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jdk.internal.vm.annotation.DontInline;

/**
 * A leaf runs one thread's part of a job in pieces, each on the JVM or by a kernel as its subclass
 * chooses. The JDK either has it {@link #run} to its end, or takes one value at a time by {@link #advance}.
 */
abstract class Leaf {
    /** The most items that pass at once through an array of ours in place, which should stay in the cache. */
    static final int MAX_BUFFERED = 4096;
    /** It keeps the int arithmetic of a kernel's loops from overflowing. */
    static final int MAX_PIECE = 1 << 30;
    /** So many work-items fold a piece in place. They fill the lanes, and leave the JDK few results to combine. */
    static final int FOLDS_IN_PLACE = 128;
    /** A piece of a stream that expands is sized to give about so many values. */
    private static final int MAX_GATHERED = 1 << 20;
    /** The pieces of a lazy or expanding job start small and grow, which bounds the waste. */
    private static final int FIRST_CAUTIOUS_PIECE = 16;

    final Job job;
    final Plan plan;
    /** The first of the JDK's chain of sinks. */
    final Object sinks;

    private Object downstream;
    private KnownKeys[] knownKeys;
    private ExactSum sum;
    private PieceResults results;
    private int mostItems;

    /** The rest is for {@link #advance}, with the items that are left if they have an index, and how many may be needed. */
    private boolean isOpen;
    private Items rest;
    private long wanted;
    /** The size of the current piece, and how many of its items have been used. */
    private int pieceSize;
    private int used;
    /** Its items if they go through the JDK's sinks, or else null. They are not drawn yet if it has no results either. */
    private Items onJvm;
    private boolean hasResults;

    Leaf(Job job, Object sinks) {
        this.job = job;
        this.sinks = sinks;
        plan = job.placement.plan;
        mostItems = plan.ending == Ending.GATHER ? 1 : MAX_PIECE;
    }

    /** Begins a piece, and returns its size. {@code left} is negative if the items are drawn from their source. */
    abstract int beginPiece(long left);

    /** Tells whether the piece that has begun must be drawn into an array, and not go straight to the JDK's sinks. */
    abstract boolean needsItems();

    /** Runs a piece by one of the three methods below that are named for where it runs. */
    abstract void runPiece(Items piece);

    /** Ends a piece, whether its items went to {@link #runPiece} or straight to the JDK's sinks. */
    void endPiece(int count) {}

    /** Takes note of the time that the JDK's sinks took over values that had been prefetched. */
    void drainedPrefetched(int count, long nanos) {}

    /** Returns the first of the JDK's sinks that the kernel does not stand for. */
    final Object downstream() {
        return downstream != null ? downstream : (downstream = Stage.downstream(sinks, plan.links));
    }

    final KnownKeys[] knownKeys() {
        return knownKeys != null ? knownKeys : (knownKeys = KnownKeys.standIn(downstream()));
    }

    /** Gives some of a kernel's values to the sinks that it does not stand for. */
    final void feedValues(Object values, int from, int to) {
        if (plan.feedsExactSum) {
            sum = sum != null ? sum : LargeSums.stateOf(downstream());
            sum.accept((double[]) values, from, to);
        } else {
            new Items(plan.valueArray, values, from, to - from).feed(downstream());
        }
    }

    /** Runs all the items of a source. */
    @DontInline
    final void run(Spliterator<?> source) {
        Tally carry = job.takeCarry();
        if (carry != null) {
            carry.addTo(sinks);
        }
        Items items = Items.lyingIn(source, plan.source);
        if (items == null) {
            draw(source);
        }
        for (long done = items == null ? 0 : drainPrefetched(items), size = items == null ? 0 : items.size(); done < size; ) {
            int count = (int) Math.min(Math.min(beginPiece(size - done), mostItems), size - done);
            runPiece(items.slice(done, count));
            endPiece(count);
            done += count;
        }
        if (plan.source == Object[].class) {
            FailFast.check(job.origin == null ? source : job.origin);
        }
    }

    /** Feeds the values that a device has made already of the first of some items, and returns their number. */
    private int drainPrefetched(Items items) {
        PieceResults ready = job.prefetched;
        long offset = ready == null ? 0 : items.first() - ready.piece.first();
        int count = ready == null ? 0 : (int) Math.max(Math.min(ready.workItems - offset, items.size()), 0);
        if (count > 0) {
            long start = System.nanoTime();
            ready.drain(this, (int) offset, (int) offset + count);
            drainedPrefetched(count, System.nanoTime() - start);
            if (ready.workItems == job.size && ready.isSpareAfter(count)) { // No other leaf will look at it.
                job.placement.recycle(ready);
            }
        }
        return count;
    }

    @SuppressWarnings("unchecked")
    private void draw(Spliterator<?> source) {
        var pieces = new Drawing(plan.sourceArray) {
            void begin() {
                count = 0;
                limit = Math.min(beginPiece(-1), mostItems);
                bypass = needsItems() ? null : sinks;
            }

            void finish() {
                if (count > 0) {
                    if (bypass == null) {
                        runPiece(items());
                    }
                    endPiece(count);
                }
            }

            @Override
            void atLimit() {
                finish();
                begin();
            }
        };
        pieces.begin();
        ((Spliterator<Object>) source).forEachRemaining(pieces);
        pieces.finish();
    }

    /** Makes ready for {@link #advance}. No more than the first {@code mostWanted} items will be needed. */
    final Leaf open(Spliterator<?> source, long mostWanted) {
        rest = Items.lyingIn(source, plan.source);
        wanted = mostWanted;
        mostItems = FIRST_CAUTIOUS_PIECE;
        isOpen = true;
        return this;
    }

    /** Gives the JDK's sinks at most one value, and returns false if the source has no more items. */
    @SuppressWarnings("unchecked")
    final boolean advance(Spliterator<?> source) {
        while (used < pieceSize || nextPiece(source)) {
            int index = used++;
            if (hasResults) {
                if (results.feed(this, index) > 0) {
                    return true;
                }
            } else if (onJvm != null) {
                onJvm.slice(index, 1).feed(sinks);
                return true;
            } else {
                return ((Spliterator<Object>) source).tryAdvance((Consumer<Object>) sinks);
            }
        }
        return false;
    }

    private boolean nextPiece(Spliterator<?> source) {
        if (pieceSize > 0) {
            endPiece(pieceSize);
        }
        used = 0;
        pieceSize = 0;
        if (rest != null && rest.size() == 0) {
            FailFast.check(source);
            return false;
        }
        int size = (int) Math.min(Math.min(beginPiece(rest == null ? -1 : rest.size()), mostItems), Math.max(wanted, 1));
        mostItems = Math.min(2 * mostItems, MAX_GATHERED);
        hasResults = false;
        onJvm = null;
        if (rest != null || needsItems()) {
            Items piece = rest != null ? rest.slice(0, Math.min(size, rest.size())) : Drawing.draw(source, plan.sourceArray, size);
            rest = rest == null ? null : rest.slice(piece.size(), rest.size() - piece.size());
            if ((size = (int) piece.size()) == 0) {
                return false;
            }
            runPiece(piece);
        }
        wanted -= size;
        pieceSize = size;
        return true;
    }

    /** Runs a piece in the JDK's own loop, which HotSpot must compile anyway for the jobs that pass us by. */
    @SuppressWarnings("unchecked")
    final void runOnJvm(Items piece) {
        if (isOpen) {
            onJvm = piece;
        } else {
            ((Spliterator<Object>) piece.spliterator()).forEachRemaining((Consumer<Object>) sinks);
        }
    }

    /** Runs a piece by a kernel on this thread. */
    @DontInline
    final void runInPlace(NativeKernel kernel, Items piece) {
        long start = System.nanoTime();
        long handedBack = 0;
        try {
            boolean isWhole = plan.finishesJob() || plan.ending == Ending.FOLD || isOpen;
            for (long done = 0, size = isWhole ? piece.size() : MAX_BUFFERED; done < piece.size(); done += size) {
                handedBack += runPart(kernel, piece.slice(done, Math.min(size, piece.size() - done)));
            }
        } finally {
            job.site.countPiece(System.nanoTime() - start, piece.size(), handedBack);
            if (handedBack < piece.size()) {
                job.noteLaunch("cpu");
            }
        }
    }

    /** Runs some items in one launch, and returns about how many of them the kernel has handed back to the JVM. */
    private long runPart(NativeKernel kernel, Items part) {
        Plan form = job.placement.inPlacePlan;
        results = results == null || results.plan != form ? PieceResults.of(form, part, FOLDS_IN_PLACE) : results.reset(part, FOLDS_IN_PLACE);
        if (results == null) {
            return kernel.run(form.launch(job, part, null), new IntConsumer() {
                @Override
                public void accept(int index) {
                    part.slice(index, 1).feed(sinks);
                }
            });
        }
        long handedBack = 0;
        try {
            handedBack = kernel.run(form.launch(job, part, results), results);
        } catch (Throwable thrown) {
            results.fail(thrown);
        }
        deliver();
        return handedBack * part.size() / results.workItems;
    }

    /** Runs a piece on a mirror or a copy, or throws a Refusal. The caller then passes the trip to {@link #finishRemote}. */
    final void runRemotely(Items piece, Trip trip) {
        results = job.placement.launch(job, piece, trip, false);
    }

    /** Feeds the results of a piece that ran remotely to the JDK's sinks, or throws what an item threw. */
    final void finishRemote(Trip trip) {
        if (results == null) {
            Copier.rethrow(trip);
            return;
        }
        if (results.plan.isGrouped) { // Only a mirror has such results, and nothing is thrown there.
            Tally tally = new Tally(results.plan);
            tally.collect(results);
            tally.addTo(sinks);
            results = null;
            return;
        }
        if (trip.thrown != null) {
            results.fail(trip.thrown);
        }
        deliver();
    }

    private void deliver() {
        hasResults = true;
        if (!isOpen) {
            long values = results.drain(this, 0, results.workItems);
            if (plan.ending == Ending.GATHER) {
                long fitting = (long) MAX_GATHERED * results.workItems / Math.max(values, 1);
                mostItems = (int) Math.max(Math.min(Math.min(fitting, MAX_GATHERED), (long) FIRST_CAUTIOUS_PIECE * mostItems), 1);
            }
        }
    }
}
