// quick: 20 10 3
// cpu: 4000 120 900
// gpu: 60000 120 400
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A genetic search for a short tour through some towns. */
public class Breeding {
    record Town(double x, double y) {
        double distanceTo(Town other) {
            return Math.sqrt((x - other.x) * (x - other.x) + (y - other.y) * (y - other.y));
        }
    }

    record Tour(int[] order, double length) {
        static Tour through(Town[] towns, int[] order) {
            double length = 0;
            for (int i = 0; i < order.length; i++) length += towns[order[i]].distanceTo(towns[order[(i + 1) % order.length]]);
            return new Tour(order, length);
        }

        Tour mutant(Town[] towns, SplittableRandom random) {
            int[] changed = order.clone();
            for (int a = random.nextInt(order.length), b = random.nextInt(order.length); a < b; a++, b--) {
                int town = changed[a];
                changed[a] = changed[b];
                changed[b] = town;
            }
            return through(towns, changed);
        }
    }

    static Tour offspring(List<Tour> parents, Town[] towns, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Tour a = parents.get(random.nextInt(parents.size())), b = parents.get(random.nextInt(parents.size()));
        Tour best = a.length < b.length ? a : b;
        for (int attempt = 0; attempt < 6; attempt++) {
            Tour child = best.mutant(towns, random);
            if (child.length < best.length) best = child;
        }
        return best;
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        SplittableRandom map = new SplittableRandom(29);
        Town[] towns = new Town[Integer.parseInt(args[1])];
        for (int i = 0; i < towns.length; i++) towns[i] = new Town(map.nextDouble(), map.nextDouble());
        List<Tour> tours = List.of(Tour.through(towns, IntStream.range(0, towns.length).toArray()));
        for (int generation = 0; generation < Integer.parseInt(args[2]); generation++) {
            List<Tour> parents = tours;
            long first = (long) generation * size;
            tours = IntStream.range(0, size).parallel().mapToObj(i -> offspring(parents, towns, first + i)).toList();
        }
        System.out.println(tours.stream().min(Comparator.comparingDouble(Tour::length)).orElseThrow().length());
    }
}
