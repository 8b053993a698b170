// A PriorityQueue of records, ordered by a chain of comparators.
package jtests.jdk;

import java.util.Comparator;
import java.util.PriorityQueue;
import jtests.support.ArgumentsTester;

public class HeapScheduleTest extends ArgumentsTester {
    private static final int RANGE = 12;

    record Job(String name, int priority, double cost) {}

    public static void run(long[] out, int gid) {
        PriorityQueue<Job> jobs = new PriorityQueue<>(
                Comparator.comparingInt(Job::priority).reversed()
                        .thenComparingDouble(Job::cost)
                        .thenComparing(Job::name, Comparator.nullsFirst(Comparator.naturalOrder())));
        for (int i = 0; i < 16; i++) {
            jobs.add(new Job(i == gid ? null : "job" + i, (i * 5 + gid) % 3, i % 2 * 0.5));
        }
        jobs.removeIf(job -> job.priority() == 1 && job.cost() > 0);
        long order = 0;
        while (!jobs.isEmpty()) {
            order = order * 31 + jobs.poll().hashCode();
        }
        out[gid] = order;
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[RANGE]});
    }
}
