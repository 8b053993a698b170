// Each kind of kernel takes turns with the JVM within a job, and the result stays the same.
import java.lang.reflect.Method;
import java.util.*;
import java.util.function.Supplier;
import java.util.stream.*;

public class ChangingOver {
    static final int N = 60_000;
    static final List<Integer> LIST = IntStream.range(0, N).boxed().collect(Collectors.toCollection(ArrayList::new));
    static final Set<Integer> SET = new HashSet<>(LIST);

    static int churn(int x) {
        for (int round = 0; round < 100; round++) x = (x ^ x >>> 15) * 0x2C1B3C6D + round;
        return x;
    }

    static long launchedSites() throws ReflectiveOperationException {
        Class<?> type = Class.forName("graal_py.streams.StreamSite");
        Method all = type.getDeclaredMethod("all"), cells = type.getDeclaredMethod("cells");
        Method.setAccessible(new Method[] {all, cells}, true);
        long count = 0;
        for (Object site : (List<?>) all.invoke(null)) count += (Long) ((Object[]) cells.invoke(site))[1] >= 20 ? 1 : 0;
        return count;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        List<Supplier<Object>> jobs = List.of(
                () -> IntStream.range(0, N).parallel().mapToDouble(i -> churn(i) / 7.0).sum(),
                () -> SET.parallelStream().filter(i -> churn(i) % 3 == 0).toList(),
                () -> LIST.parallelStream().collect(Collectors.groupingBy(i -> churn(i) % 5)),
                () -> IntStream.range(0, N).parallel().filter(i -> churn(i) % 5000 == 0 && i > 9000).findFirst(),
                () -> SET.parallelStream().allMatch(i -> churn(i) != churn(N - 9)),
                () -> IntStream.range(0, N).parallel().map(i -> churn(i + 1)).limit(N - 99).boxed().toList(),
                () -> IntStream.range(0, N).parallel().flatMap(i -> IntStream.range(0, i % 3).map(j -> churn(i + j))).max(),
                () -> IntStream.range(0, N).parallel().map(i -> churn(i + 2)).mapToLong(v -> System.nanoTime() == 0 ? 0 : v).sum());
        for (int done = 0; done < jobs.size(); done++) {
            Object first = jobs.get(done).get();
            boolean agrees = true;
            while (launchedSites() == done) agrees &= first.equals(jobs.get(done).get());
            System.out.println(agrees);
        }
    }
}
