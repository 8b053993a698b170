// Enum constants with fields and bodies, values(), ordinal(), name() and a switch over them.
package jtests.objects;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class EnumSwitchTest extends ArgumentsTester {
    public static final int RANGE = 100;

    enum Op {
        ADD(1),
        SUBTRACT(1),

        MULTIPLY(2) {
            @Override
            int identity() {
                return 1;
            }
        },

        SHIFT(0);
        final int precedence;

        Op(int precedence) {
            this.precedence = precedence;
        }

        int identity() {
            return 0;
        }
    }

    public static void run(int[] in, int[] out, int gid) {
        Op op = Op.values()[in[gid] & 3];
        int r;
        switch (op) {
            case MULTIPLY: r = in[gid] * gid; break;
            case ADD: r = in[gid] + gid; break;
            case SUBTRACT: r = in[gid] - gid; break;
            default: r = in[gid] << gid;
        }
        out[7 * gid] = r;
        out[7 * gid + 1] = op.precedence;
        out[7 * gid + 2] = op.identity();
        out[7 * gid + 3] = op.ordinal();
        out[7 * gid + 4] = op.name().length();
        out[7 * gid + 5] = op.compareTo(Op.SUBTRACT);
        out[7 * gid + 6] = op == Op.SHIFT ? 1 : 0;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(RANGE, 1), new int[7 * RANGE]};
    }
}
