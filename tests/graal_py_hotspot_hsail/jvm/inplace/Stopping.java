import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.stream.IntStream;

/** Each method has work-items stop for another reason. The arguments name those to run. */
public class Stopping {
    static final int N = 3000;
    static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);

    record Pair(int key, String name) {}

    static final class Link {
        Link next;
        volatile Object note;
        double weight;
        byte small;
    }

    interface Shape { double area(); }
    record Square(double side) implements Shape { public double area() { return side * side; } }
    record Disc(double radius) implements Shape { public double area() { return 3 * radius * radius; } }
    static class Blob implements Shape { public double area() { return -1; } }

    static final class Late {
        static final int[] TABLE = {3, 5, 7};
        static { System.out.println("Late is initialised"); }
    }

    static Object referenceStores() {
        Link[] links = new Link[N];
        Link[] old = new Link[N];
        Arrays.setAll(old, i -> new Link());
        IntStream.range(0, N).parallel().forEach(i -> {
            Link ring = new Link();
            ring.next = new Link();
            ring.next.next = ring;
            ring.next.small = (byte) i;
            links[i] = ring;
            ring.weight = i / 4.0; // The object is the JVM's by now.
            old[i].note = ring.next;
            ring.next.note = new Object[] {old[i], new long[] {i, -i}, null, "text"};
        });
        long total = 0;
        for (int i = 0; i < N; i++) {
            Object[] parts = (Object[]) links[i].next.note;
            boolean isWhole = links[i].next.next == links[i] && old[i].note == links[i].next && parts[0] == old[i];
            total += isWhole && parts[3] == "text" ? ((long[]) parts[1])[1] + links[i].next.small + links[i].weight : 1e9;
        }
        return total;
    }

    static Object garbage() {
        long[] sums = new long[40];
        IntStream.range(0, sums.length).parallel().forEach(i -> {
            sums[i] = 1;
            Link head = null;
            for (int step = 0; step < 30_000; step++) {
                Link link = new Link();
                link.weight = step + i;
                link.next = step % 1000 == 0 ? null : head;
                head = link;
            }
            for (; head != null; head = head.next) {
                sums[i] += head.weight;
            }
        });
        return Arrays.hashCode(sums);
    }

    static Object largeArrays() {
        int[] hashes = new int[200];
        IntStream.range(0, hashes.length).parallel().forEach(i -> {
            hashes[i] = i;
            int[] values = new int[i * 700];
            for (int at = 0; at < values.length; at++) {
                values[at] = at ^ i;
            }
            int[] copy = values.clone();
            System.arraycopy(copy, 0, copy, copy.length / 2, copy.length / 2);
            hashes[i] += Arrays.hashCode(copy);
        });
        return Arrays.hashCode(hashes);
    }

    static int depth(int[] counts, int i, int n) {
        counts[i]++;
        return n == 0 ? 0 : 1 + depth(counts, i, n - 1);
    }

    static Object recursion() {
        int[] counts = new int[50];
        int total = IntStream.range(0, counts.length).parallel().map(i -> depth(counts, i, 40 * i)).sum();
        return total + " " + Arrays.hashCode(counts);
    }

    static int checked(int[] table, int i) {
        if (i % 7 == 3) {
            throw new IllegalStateException("item " + i);
        }
        return table[i % 5] / (i % 3);
    }

    static Object caughtExceptions() {
        int[] table = {1, 2, 3, 4}, runs = new int[N];
        String[] messages = new String[N];
        IntStream.range(0, N).parallel().forEach(i -> {
            runs[i]++;
            try {
                runs[i] += 10 * checked(table, i);
            } catch (IllegalStateException | IndexOutOfBoundsException e) {
                messages[i] = e.getMessage();
            } catch (ArithmeticException e) {
                runs[i] += 1000;
            } finally {
                runs[i] *= 2;
            }
        });
        return Arrays.hashCode(runs) + " " + Arrays.hashCode(messages);
    }

    static Object escapingExceptions() {
        List<String> seen = new ArrayList<>();
        int[] table = {1, 2, 3, 4};
        for (int bad : new int[] {3, 4, 6}) {
            int[] runs = new int[N];
            try {
                IntStream.range(0, N).parallel().forEach(i -> {
                    runs[i]++;
                    runs[i] += i == bad ? checked(table, i) : 0;
                });
            } catch (RuntimeException e) {
                Throwable first = e.getCause() == null ? e : e.getCause();
                seen.add(first + " " + Arrays.asList(first.getStackTrace()).subList(0, 2) + " " + runs[bad]);
            }
        }
        return seen;
    }

    static Object newClasses() {
        Shape[] shapes = new Shape[N];
        double[] areas = new double[N];
        List<IntFunction<Shape>> kinds = List.of(Square::new, Disc::new, i -> i % 2 == 0 ? new Blob() : () -> i);
        for (IntFunction<Shape> kind : kinds) {
            Arrays.setAll(shapes, kind);
            IntStream.range(0, N).parallel().forEach(i -> {
                areas[i] += 1;
                areas[i] += shapes[i].area() + (shapes[i] instanceof Record ? 1 : 0);
            });
        }
        return Arrays.hashCode(areas);
    }

    static Object lateClass() {
        int[] values = new int[N];
        for (int round = 0; round < 3; round++) {
            boolean uses = round > 0;
            System.out.println("round " + round);
            IntStream.range(0, N).parallel().forEach(i -> {
                values[i]++;
                values[i] += uses ? Late.TABLE[i % 3] : 0;
            });
        }
        return Arrays.hashCode(values);
    }

    static Object sharedState() {
        AtomicLong sum = new AtomicLong();
        LongAdder adder = new LongAdder(), contended = new LongAdder();
        Runnable adding = () -> IntStream.range(0, 2_000_000).forEach(contended::add);
        var other = java.util.concurrent.CompletableFuture.runAsync(adding);
        adding.run(); // It gets cells.
        other.join();
        AtomicReference<Pair> best = new AtomicReference<>(new Pair(-1, ""));
        Map<Integer, Integer> counts = new ConcurrentHashMap<>();
        int[] bins = new int[7];
        IntStream.range(0, N).parallel().forEach(i -> {
            sum.addAndGet(i);
            adder.add(2);
            contended.add(i);
            INTS.getAndAdd(bins, i % 7, 1);
            counts.merge(i % 5, 1, Integer::sum);
            best.accumulateAndGet(new Pair(i, "n" + i), (a, b) -> a.key > b.key ? a : b);
        });
        return List.of(sum, adder, contended, best, counts, Arrays.toString(bins));
    }

    static Object locks() {
        AtomicBoolean spinLock = new AtomicBoolean();
        Link[] ends = new Link[1];
        IntStream.range(0, N).parallel().forEach(i -> {
            while (!spinLock.compareAndSet(false, true)) {}
            Link link = new Link();
            link.next = ends[0];
            ends[0] = link; // It stops here, with the lock.
            spinLock.set(false);
        });
        int count = 0;
        for (Link link = ends[0]; link != null; link = link.next) {
            count++;
        }
        return count;
    }

    static Object library() {
        String[] texts = new String[300];
        IntStream.range(0, texts.length).parallel().forEach(i -> {
            Map<String, Integer> map = new HashMap<>();
            for (int step = 0; step < i % 20; step++) {
                map.put("k" + step, step * i);
            }
            texts[i] = map.size() + ":" + map.get("k3") + BigInteger.valueOf(i).pow(9) + i / 8.0 + String.format("%03d", i);
        });
        return Arrays.hashCode(texts);
    }

    static Object identities() {
        Object[] keys = new Object[N];
        Arrays.setAll(keys, i -> new Object());
        int[] hashes = new int[N], fresh = new int[N];
        IntSupplier[] suppliers = new IntSupplier[N];
        IntStream.range(0, N).parallel().forEach(i -> {
            hashes[i] = keys[i].hashCode();
            suppliers[i] = () -> i + hashes.length;
            fresh[i] = System.identityHashCode(suppliers[i]) + ThreadLocalRandom.current().nextInt(1);
        });
        for (int i = 0; i < N; i++) {
            if (hashes[i] != keys[i].hashCode() || fresh[i] != suppliers[i].hashCode() || suppliers[i].getAsInt() != i + N) {
                return "wrong at " + i;
            }
        }
        return "kept";
    }

    static Object math() {
        double[] results = new double[N];
        IntStream.range(0, N).parallel().forEach(i -> {
            double x = i * 0.37 + 0.01;
            long bits = 0;
            for (double y : new double[] {
                Math.sin(x), Math.cos(x), Math.tan(x), Math.exp(x / 9), Math.log(x), Math.log10(x), Math.pow(x, 0.3), Math.pow(x, 2),
                Math.tanh(x / 999), Math.cbrt(x), Math.atan2(x, 3), Math.hypot(x, 7), StrictMath.sin(x), Math.expm1(x / 99)}) {
                bits = 31 * bits + Double.doubleToLongBits(y);
            }
            results[i] = bits;
        });
        return Arrays.hashCode(results);
    }

    public static void main(String[] arguments) throws Exception {
        for (String name : arguments) {
            System.out.println(name + ": " + Stopping.class.getDeclaredMethod(name).invoke(null));
        }
    }
}
