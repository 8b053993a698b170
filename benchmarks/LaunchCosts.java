import java.util.Arrays;
import java.util.stream.IntStream;

/** For offload.py: prints the least wall-clock seconds of an empty launch, and of launches over objects. */
public class LaunchCosts {
    static class Particle {
        float x, velocity = 1;
    }

    public static void main(String[] counts) {
        System.out.println(least(5000, () -> IntStream.range(0, 1).parallel().forEach(i -> {})));
        for (String count : counts) {
            Particle[] particles = new Particle[Integer.parseInt(count)];
            Arrays.setAll(particles, i -> new Particle());
            System.out.println(least(25, () -> Arrays.stream(particles).parallel().forEach(p -> p.x += p.velocity)));
            if (particles[particles.length - 1].x != 25) {
                throw new AssertionError("the launches have not done their work");
            }
        }
    }

    static double least(int rounds, Runnable launch) {
        long least = Long.MAX_VALUE;
        for (int round = 0; round < rounds; round++) {
            long start = System.nanoTime();
            launch.run();
            least = Math.min(least, System.nanoTime() - start);
        }
        return least * 1e-9;
    }
}
