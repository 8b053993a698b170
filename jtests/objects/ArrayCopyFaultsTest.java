// A bad arraycopy copies nothing, except that a failed element store keeps the elements before it.
package jtests.objects;

import static jtests.support.Inputs.ints;

import jtests.support.ArgumentsTester;

public class ArrayCopyFaultsTest extends ArgumentsTester {
    public static final int RANGE = 64;

    public static void run(int[] in, int[] out, int gid) {
        int[] target = new int[4];
        String[] strings = new String[3];
        int caught = 0;
        try {
            switch (gid % 8) {
                case 0: System.arraycopy(in, gid, target, 2, 3); break;
                case 1: System.arraycopy(in, -1, target, 0, 0); break;
                case 2: System.arraycopy(in, 1, target, 1, Integer.MAX_VALUE); break;
                case 3: System.arraycopy(in, 0, target, 0, -1); break;
                case 4: System.arraycopy(new float[4], 0, target, 0, 1); break;
                case 5: System.arraycopy(null, 0, target, 0, 0); break;
                case 6: System.arraycopy(new Object[] {"a", in, "c"}, 0, strings, 0, 3); break;
                default: System.arraycopy(in, in.length, target, 4, 0);
            }
        } catch (IndexOutOfBoundsException e) {
            caught = 1;
        } catch (ArrayStoreException e) {
            caught = 2;
        } catch (NullPointerException e) {
            caught = 3;
        }
        out[3 * gid] = caught;
        out[3 * gid + 1] = target[0] | target[1] | target[2] | target[3];
        out[3 * gid + 2] = (strings[0] == null ? 0 : 1) + (strings[2] == null ? 0 : 2);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(RANGE + 3, 1), new int[3 * RANGE]};
    }
}
