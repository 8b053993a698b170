package graalpy.vm;

import java.util.concurrent.atomic.AtomicLong;

/** Seeds for the generators that are given none: SplitMix64, so that no work-item ever retries. */
public final class Entropy {
    private static final AtomicLong STATE = new AtomicLong(Host.randomSeed());

    private Entropy() {}

    public static long next() {
        long z = STATE.getAndAdd(0x9e3779b97f4a7c15L);
        z = (z ^ z >>> 30) * 0xbf58476d1ce4e5b9L;
        z = (z ^ z >>> 27) * 0x94d049bb133111ebL;
        return z ^ z >>> 31;
    }
}
