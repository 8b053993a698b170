package graal_py.streams;

import graal_py.bridge.Launch;
import graal_py.bridge.Recipe.Sink;
import graal_py.copying.Trip;
import graal_py.inplace.NativeKernel;
import java.util.Spliterator;
import java.util.function.IntConsumer;

/** A leaf runs one thread's part of a job in pieces, each on the JVM or by a kernel as its subclass chooses. */
abstract class Leaf {
    /** The most items in a piece that passes through an array of ours, which should stay in the cache. */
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

    /** Runs a piece by a kernel on this thread. If the plan has a buffer, the piece must fit in one. */
    final void runInPlace(NativeKernel kernel, Items piece) {
        long start = System.nanoTime();
        boolean isBuffered = plan.sink == Sink.BUFFER;
        if (isBuffered && (buffer == null || buffer.capacity < piece.size())) {
            buffer = new ValueBuffer(plan, (int) piece.size());
        }
        Launch launch = isBuffered ? buffer.launch(job, piece) : job.toEnd(piece);
        IntConsumer onJvm = isBuffered ? buffer : new IntConsumer() {
            @Override
            public void accept(int index) {
                runOnJvm(piece.slice(index, 1));
            }
        };
        int handedBack = 0;
        try {
            handedBack = kernel.run(launch, onJvm);
        } finally {
            job.site.countPiece(System.nanoTime() - start, launch.count, handedBack);
            if (handedBack < launch.count) {
                job.noteLaunch("cpu");
            }
        }
        if (isBuffered) {
            buffer.drain(piece, sinks, Stage.downstream(sinks, plan.coveredLinks));
        }
    }

    /** Runs a piece on a copy, or throws a Refusal. The caller is to throw what the trip says was thrown. */
    final void runCopied(Items piece, Trip trip) {
        Tally tally = new Tally(plan);
        Copier.launch(job, piece, trip, tally);
        tally.addTo(Stage.downstream(sinks, plan.allLinks));
    }
}
