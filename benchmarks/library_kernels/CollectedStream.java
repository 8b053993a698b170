import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Filters, maps and collects a sequential stream. */
public class CollectedStream {
    public static void run(int[] out, int gid) {
        List<String> odd = IntStream.range(0, gid + 5).filter(i -> i % 2 == 1)
                .mapToObj(Integer::toString).collect(Collectors.toList());
        out[gid] = odd.stream().mapToInt(String::length).sum();
    }
}
