import java.util.Random;
import java.util.stream.IntStream;

/**
 * An all-pairs gravity simulation in plain Java: {@code java Galaxy [BODIES [STEPS]]}.
 *
 * <p>It knows nothing of graal-py. Run it with {@code graal-py java} instead, and it prints the same.
 */
public class Galaxy {
    static final float TIME_STEP = 0.001f;
    static final float SOFTENING = 0.01f;

    public static void main(String[] args) {
        int bodies = args.length > 0 ? Integer.parseInt(args[0]) : 16384;
        int steps = args.length > 1 ? Integer.parseInt(args[1]) : 20;
        Random random = new Random(1);
        float[] position = new float[3 * bodies];
        float[] velocity = new float[3 * bodies];
        for (int i = 0; i < position.length; i++) {
            position[i] = (float) random.nextGaussian();
        }
        for (int step = 0; step < steps; step++) {
            accelerate(position, velocity);
            for (int i = 0; i < position.length; i++) {
                position[i] += TIME_STEP * velocity[i];
            }
        }
        double energy = 0;
        for (float component : velocity) {
            energy += 0.5 * component * component;
        }
        System.out.println("kinetic energy " + energy);
    }

    static void accelerate(float[] position, float[] velocity) {
        IntStream.range(0, position.length / 3).parallel().forEach(body -> {
            int me = 3 * body;
            float x = position[me], y = position[me + 1], z = position[me + 2];
            float ax = 0, ay = 0, az = 0;
            for (int other = 0; other < position.length; other += 3) {
                float dx = position[other] - x, dy = position[other + 1] - y, dz = position[other + 2] - z;
                float inverse = 1 / (float) Math.sqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
                float pull = inverse * inverse * inverse;
                ax += pull * dx;
                ay += pull * dy;
                az += pull * dz;
            }
            velocity[me] += TIME_STEP * ax;
            velocity[me + 1] += TIME_STEP * ay;
            velocity[me + 2] += TIME_STEP * az;
        });
    }
}
