// What the java launcher gives a program, and how it ends one.
import java.util.List;
import java.util.stream.IntStream;

public class Launching {
    public static void main(String[] args) throws Exception {
        System.out.println(List.of(args) + " " + System.getProperty("colour") + " " + Launching.class.desiredAssertionStatus());
        System.out.println(System.getProperty("java.class.path") + " " + Thread.currentThread().getName() + " " + System.getProperty("sun.java.command"));
        System.out.println(new String(System.in.readAllBytes()));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread main = Thread.currentThread();
        switch (args[0]) {
            case "exit" -> System.exit(7);
            case "throw" -> throw new IllegalStateException("outer", new Error("inner"));
            case "divide" -> IntStream.range(0, 4).parallel().forEach(i -> args[1 / (i - 2) * 0] = args[0]);
            default -> new Thread(() -> {
                while (main.isAlive()) Thread.onSpinWait();
                System.out.println("after main");
            }).start();
        }
    }
}
