// Runs one kind of job until its site has something to report, and then says whether a compiler was started.
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.IntStream;

public class UntilTold {
    static long churn(long x) {
        for (int round = 0; round < 200; round++) x = (x ^ x >>> 29) * 0x2545F4914F6CDD1DL;
        return x;
    }

    static long job(String kind) {
        IntStream items = IntStream.range(0, 100_000).parallel();
        return switch (kind) {
            case "plain", "card", "brief" -> items.mapToLong(UntilTold::churn).sum();
            case "sine" -> items.mapToLong(i -> churn((long) (1e18 * Math.sin(i)))).sum();
            default -> items.mapToLong(i -> churn(i) + (System.nanoTime() == 0 ? 1 : 0)).sum();
        };
    }

    static boolean isTold(String kind) throws ReflectiveOperationException {
        Class<?> type = Class.forName("graal_py.streams.StreamSite");
        Method all = type.getDeclaredMethod("all"), cells = type.getDeclaredMethod("cells");
        Method.setAccessible(new Method[] {all, cells}, true);
        Object site = ((List<?>) all.invoke(null)).get(0);
        Object[] row = (Object[]) cells.invoke(site);
        Field refusal = type.getDeclaredField("refusal"); // It is set only once every way has been refused.
        refusal.setAccessible(true);
        if (kind.equals("brief")) return ProcessHandle.current().children().count() > 0 || row[6].toString().contains("earlier runs");
        if (kind.equals("card")) return (row[2] + " " + row[6]).contains("cuda");
        return !row[1].equals(0L) || refusal.get(site) != null || row[6].toString().contains("Math.sin");
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        long first = job(args[0]);
        boolean agrees = true;
        while (!isTold(args[0])) agrees &= job(args[0]) == first;
        System.out.println(agrees + " " + ProcessHandle.current().children().count());
    }
}
