import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Sorts an ArrayList with a comparator. */
public class SortedList {
    public static void run(int[] out, int gid) {
        List<Integer> values = new ArrayList<>();
        for (int i = 0; i < 40; i++)
            values.add(i * (gid + 7) % 31);
        values.sort(Comparator.reverseOrder());
        out[gid] = values.get(3) + values.indexOf(5);
    }
}
