// Interface calls: the most specific default wins, a class beats a default, and I.super picks a side.
package jtests.objects;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class InterfaceDefaultsTest extends ArgumentsTester {
    public static final int RANGE = 100;

    interface Root {
        int id();

        default int scale(int x) {
            return x + id();
        }

        static int offset(int x) {
            return x - 9;
        }
    }
    interface Left extends Root {
        @Override
        default int scale(int x) {
            return x * id();
        }
    }
    interface Right extends Root {}

    static class Plain {
        public int scale(int x) {
            return -x;
        }
    }

    static final class OnlyRight implements Right {
        public int id() {
            return 2;
        }
    }

    static final class Diamond implements Right, Left {
        public int id() {
            return 3;
        }
    }

    static final class ClassWins extends Plain implements Left {
        public int id() {
            return 4;
        }
    }

    static final class Explicit implements Left, Right {
        public int id() {
            return 5;
        }

        public int scale(int x) {
            return Left.super.scale(x) + Root.offset(x);
        }
    }

    public static void run(int[] in, int[] out, int gid) {
        Root[] all = {new OnlyRight(), new Diamond(), new ClassWins(), new Explicit()};
        out[gid] = all[in[gid] & 3].scale(in[gid]);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(RANGE, 1), new int[RANGE]};
    }
}
