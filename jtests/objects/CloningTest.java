// clone() of arrays and Cloneable objects is shallow and keeps the class; without Cloneable it throws.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class CloningTest extends ArgumentsTester {
    public static final int RANGE = 70;

    static class Plain {
        long id;
        int[] data;

        Plain copy() throws CloneNotSupportedException {
            return (Plain) clone();
        }
    }

    static final class Copyable extends Plain implements Cloneable {
        byte extra = -3;
    }

    public static void run(int[][] rows, long[] out, int gid) {
        int[][] outer = rows.clone();
        int[] row = rows[gid % 3].clone();
        row[0] += gid;
        outer[0] = row;
        Plain p = gid % 4 == 0 ? new Plain() : new Copyable();
        p.id = (long) gid << 33;
        p.data = row;
        long r;
        try {
            Plain q = p.copy();
            p.id++;
            p.data[1]++;
            r = q.id + q.data[1] + ((Copyable) q).extra;
        } catch (CloneNotSupportedException e) {
            r = -1;
        }
        out[4 * gid] = r;
        out[4 * gid + 1] = outer[0][0] - rows[gid % 3][0];
        out[4 * gid + 2] = outer[1] == rows[1] ? 1 : 0;
        out[4 * gid + 3] = row.length;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new int[][] {{1, 2}, {3, 4, 5}, {6, 7, 8, 9}}, new long[4 * RANGE]};
    }
}
