/** Stands for a jar's class, with the cold paths that libraries have. */
public class Helper {
    public static final long STARTED = System.nanoTime();
    private static final Object LOCK = new Object();
    private static int[] squares;
    public static int complaints;

    static {
        System.out.println("initialised");
    }

    /** As Kotlin's checks of parameters, it looks at the stack when it fails. */
    public static <T> T present(T value) {
        if (value == null) {
            throw new NullPointerException(Thread.currentThread().getStackTrace()[1].getMethodName());
        }
        return value;
    }

    public static int square(int i) {
        int[] table = squares;
        if (table == null) {
            synchronized (LOCK) {
                table = new int[256];
                for (int k = 0; k < table.length; k++) table[k] = k * k;
                squares = table;
            }
        }
        return table[i & 255];
    }

    public static int clamp(int value, int most) {
        if (value > most) {
            synchronized (LOCK) {
                complaints++;
            }
            return most;
        }
        return value;
    }
}
