// One call site sees ten receiver classes, different ones in neighbouring work-items.
package jtests.objects;

import static jtests.support.Inputs.intsIn;
import static jtests.support.Inputs.longs;

import jtests.support.ArgumentsTester;

public class MegamorphicTest extends ArgumentsTester {
    public static final int RANGE = 190;

    interface Step {
        long apply(long x);
    }

    static final class Add implements Step {
        public long apply(long x) {
            return x + 12345;
        }
    }

    static final class Times implements Step {
        public long apply(long x) {
            return x * 6364136223846793005L;
        }
    }

    static final class Fold implements Step {
        public long apply(long x) {
            return x ^ x >>> 29;
        }
    }

    static final class Negate implements Step {
        public long apply(long x) {
            return -x;
        }
    }

    static final class Rotate implements Step {
        public long apply(long x) {
            return x << 13 | x >>> 51;
        }
    }

    static final class Third implements Step {
        public long apply(long x) {
            return x / 3;
        }
    }

    static final class Flip implements Step {
        public long apply(long x) {
            return ~x;
        }
    }

    static final class Square implements Step {
        public long apply(long x) {
            return x * x + 1;
        }
    }

    static final class Narrow implements Step {
        public long apply(long x) {
            return (int) x;
        }
    }

    static final class Same implements Step {
        public long apply(long x) {
            return x;
        }
    }

    static Step make(int kind) {
        switch (kind) {
            case 0: return new Add();
            case 1: return new Times();
            case 2: return new Fold();
            case 3: return new Negate();
            case 4: return new Rotate();
            case 5: return new Third();
            case 6: return new Flip();
            case 7: return new Square();
            case 8: return new Narrow();
            default: return new Same();
        }
    }

    public static void run(int[] kinds, long[] values, int gid) {
        for (int i = 0; i < 5; i++) values[gid] = make(kinds[gid + i]).apply(values[gid]);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {intsIn(RANGE + 5, 0, 10, 1), longs(RANGE, 2)};
    }
}
