// A breadth-first search with an ArrayDeque, which grows and wraps round.
package jtests.jdk;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import jtests.support.ArgumentsTester;

public class DequeMazeTest extends ArgumentsTester {
    private static final int RANGE = 12;

    public static void run(long[] out, int gid) {
        int side = 5 + gid % 4;
        int[] distance = new int[side * side];
        Arrays.fill(distance, -1);
        Deque<int[]> frontier = new ArrayDeque<>(2);
        frontier.add(new int[] {0, 0});
        distance[0] = 0;
        while (!frontier.isEmpty()) {
            int[] at = frontier.poll();
            for (int[] step : new int[][] {{0, 1}, {1, 0}, {0, -1}, {-1, 0}}) {
                int x = at[0] + step[0], y = at[1] + step[1];
                boolean open = Math.min(x, y) >= 0 && Math.max(x, y) < side && (x * 7 + y * gid) % 5 != 3;
                if (open && distance[x * side + y] < 0) {
                    distance[x * side + y] = distance[at[0] * side + at[1]] + 1;
                    frontier.addLast(new int[] {x, y});
                }
            }
        }
        out[2 * gid] = Arrays.hashCode(distance);
        out[2 * gid + 1] = gid == 7 ? frontier.pop()[0] : frontier.size();
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[2 * RANGE]});
    }
}
