// Streams of objects, and the collectors.
package jtests.jdk;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jtests.support.ArgumentsTester;

public class CollectedStreamsTest extends ArgumentsTester {
    private static final int RANGE = 6;

    public static void run(long[] out, int gid) {
        List<String> words = List.of("pear", "fig", "apple", "plum", "fig", "kiwi" + gid, "date");
        Map<Integer, List<String>> byLength = words.stream().collect(Collectors.groupingBy(String::length));
        out[4 * gid] = byLength.toString().hashCode();
        out[4 * gid + 1] = words.stream().distinct().sorted().collect(Collectors.joining(", ", "<", ">")).hashCode();
        out[4 * gid + 2] = words.stream().flatMap(word -> Stream.of(word, word + gid)).skip(gid).toList().hashCode();
        out[4 * gid + 3] = words.stream().map(String::length).reduce(gid, Integer::sum);
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[4 * RANGE]});
    }
}
