// Null throws on field access, on calls that never use this, on throw and on synchronized.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class NullReceiversTest extends ArgumentsTester {
    public static final int RANGE = 70;

    interface Sized {
        int size();
    }

    static final class Box implements Sized {
        long field;

        public int size() {
            return 3;
        }
    }

    public static void run(int[] out, int gid) {
        Box box = gid < 7 ? new Box() : null;
        Sized sized = box;
        RuntimeException error = gid < 7 ? new IllegalArgumentException() : null;
        int step = 1;
        try {
            switch (gid % 7) {
                case 0: step += (int) box.field; break;
                case 1: box.field = ++step; break;
                case 2: box.size(); break;
                case 3: sized.size(); break;
                case 4: throw error;
                case 5: synchronized (box) { step++;
                    }
                    break;
                default: box.getClass();
            }
            step += 10;
        } catch (NullPointerException e) {
            step += 100;
        } catch (IllegalArgumentException e) {
            step += 1000;
        }
        out[gid] = step;
        if (gid >= 66) out[gid] += box.size();
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new int[RANGE]};
    }
}
