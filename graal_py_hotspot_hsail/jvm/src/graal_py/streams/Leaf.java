package graal_py.streams;

import graal_py.bridge.Recipe.Sink;
import graal_py.copying.Trip;
import graal_py.inplace.NativeKernel;
import java.util.Spliterator;
import java.util.function.IntConsumer;

/** A leaf runs one thread's part of a job in pieces, each on the JVM or by a kernel as its subclass chooses. */
abstract class Leaf {
    /** The most items that pass at once through an array of ours, which should stay in the cache. */
    static final int MAX_BUFFERED = 4096;
    /** It keeps the int arithmetic of a kernel's loops from overflowing. */
    static final int MAX_PIECE = 1 << 30;

    final Job job;
    final Plan plan;
    /** The first of the JDK's chain of sinks. */
    private final Object sinks;
    private ValueBuffer buffer;

    Leaf(Job job, Object sinks) {
        this.job = job;
        this.sinks = sinks;
        plan = job.placement.plan;
    }

    /** Begins a piece, and returns its size. {@code left} is negative if the items are drawn from their source. */
    abstract int beginPiece(long left);

    /** Tells whether the piece that has begun must be drawn into an array, and not go straight to the JDK's sinks. */
    abstract boolean needsItems();

    abstract void runPiece(Items piece);

    /** Ends a piece, whether its items went to {@link #runPiece} or straight to the JDK's sinks. */
    void endPiece(int count) {}

    final void run(Spliterator<?> source) {
        Tally carry = job.takeCarry();
        if (carry != null) {
            carry.addTo(Stage.downstream(sinks, plan.allLinks));
        }
        Items items = Items.lyingIn(source, plan.source);
        if (items == null) {
            draw(source);
        }
        for (long done = 0, size = items == null ? 0 : items.size(); done < size; ) {
            int count = (int) Math.min(beginPiece(size - done), size - done);
            runPiece(items.slice(done, count));
            endPiece(count);
            done += count;
        }
        if (plan.source == Object[].class) {
            FailFast.check(job.origin == null ? source : job.origin);
        }
    }

    @SuppressWarnings("unchecked")
    private void draw(Spliterator<?> source) {
        var pieces = new Drawing(plan.sourceArray) {
            void begin() {
                count = 0;
                limit = beginPiece(-1);
                bypass = needsItems() ? null : sinks;
                limit = bypass == null ? Math.min(limit, MAX_BUFFERED) : limit;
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

    final void runOnJvm(Items piece) {
        piece.feed(sinks);
    }

    /** Runs a piece by a kernel on this thread. */
    final void runInPlace(NativeKernel kernel, Items piece) {
        long start = System.nanoTime();
        int handedBack = 0;
        try {
            handedBack = plan.sink == Sink.BUFFER ? runThroughBuffer(kernel, piece) : runToEnd(kernel, piece);
        } finally {
            job.site.countPiece(System.nanoTime() - start, piece.size(), handedBack);
            if (handedBack < piece.size()) {
                job.noteLaunch("cpu");
            }
        }
    }

    /** Returns how many items the kernel has handed back to the JVM, as does the next method. */
    private int runToEnd(NativeKernel kernel, Items piece) {
        return kernel.run(job.toEnd(piece), new IntConsumer() {
            @Override
            public void accept(int index) {
                runOnJvm(piece.slice(index, 1));
            }
        });
    }

    private int runThroughBuffer(NativeKernel kernel, Items piece) {
        int capacity = (int) Math.min(piece.size(), MAX_BUFFERED);
        if (buffer == null || buffer.capacity < capacity) {
            buffer = new ValueBuffer(plan, capacity);
        }
        Object downstream = Stage.downstream(sinks, plan.coveredLinks);
        int handedBack = 0;
        for (long done = 0; done < piece.size(); done += capacity) {
            Items part = piece.slice(done, Math.min(capacity, piece.size() - done));
            handedBack += kernel.run(buffer.launch(job, part), buffer);
            buffer.drain(part, sinks, downstream);
        }
        return handedBack;
    }

    /** Runs a piece on a copy, or throws a Refusal. The caller is to throw what the trip says was thrown. */
    final void runCopied(Items piece, Trip trip) {
        Tally tally = new Tally(plan);
        Copier.launch(job, piece, trip, tally);
        tally.addTo(Stage.downstream(sinks, plan.allLinks));
    }
}
