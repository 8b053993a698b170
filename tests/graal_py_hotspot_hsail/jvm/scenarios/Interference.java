import java.util.*;
import java.util.concurrent.CopyOnWriteArrayList;

/** Streams whose function modifies the collection that they are drawn from. */
public class Interference {
    static final List<Integer> ITEMS = List.of(1, 2, 3, 4);

    static void tell(String name, Runnable job) {
        try {
            job.run();
            System.out.println(name + " completes");
        } catch (ConcurrentModificationException e) {
            System.out.println(name + " objects");
        }
    }

    static void grow(Collection<Integer> source, Collection<Integer> grown) {
        tell(source.getClass().getName(), () -> source.parallelStream().forEach(x -> {
            if (x == 4) {
                grown.add(0);
            }
        }));
    }

    public static void main(String[] args) {
        List<Integer> list = new ArrayList<>(ITEMS);
        grow(list, new ArrayList<>());
        grow(list, list);
        grow(list.subList(1, 4), list);
        tell("sum", () -> list.parallelStream().mapToInt(x -> x == 4 && list.add(0) ? 1 : 0).sum());
        tell("set", () -> list.parallelStream().forEach(x -> {
            if (x == 4) {
                list.set(3, x);
            }
        }));
        for (Collection<Integer> each : List.of(
                new HashSet<>(ITEMS), new TreeSet<>(ITEMS), new Vector<>(ITEMS),
                new LinkedHashSet<>(ITEMS), new CopyOnWriteArrayList<>(ITEMS))) {
            grow(each, new ArrayList<>());
            grow(each, each);
        }
    }
}
