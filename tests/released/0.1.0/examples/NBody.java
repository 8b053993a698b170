/** One step of an all-pairs gravity simulation. Positions and velocities are x, y, z triples. */
public class NBody {
    static final float TIME_STEP = 0.01f;
    static final float SOFTENING = 0.5f;

    /** The kernel. Its last parameter is the work-item: here, the body to move. */
    public static void run(float[] position, float[] velocity, float[] next, int body) {
        int me = 3 * body;
        float ax = 0, ay = 0, az = 0;
        for (int other = 0; other < position.length; other += 3) {
            float dx = position[other] - position[me];
            float dy = position[other + 1] - position[me + 1];
            float dz = position[other + 2] - position[me + 2];
            float inverse = (float) (1.0 / Math.sqrt(dx * dx + dy * dy + dz * dz + SOFTENING));
            float pull = inverse * inverse * inverse;
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        advance(position, velocity, next, me, ax);
        advance(position, velocity, next, me + 1, ay);
        advance(position, velocity, next, me + 2, az);
    }

    static void advance(float[] position, float[] velocity, float[] next, int i, float pull) {
        velocity[i] += pull * TIME_STEP;
        next[i] = position[i] + velocity[i] * TIME_STEP;
    }
}
