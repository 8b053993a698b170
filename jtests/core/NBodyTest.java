// One gravity step: a float sum in source order, with sqrt and division correctly rounded.
package jtests.core;

import static jtests.support.Inputs.floatsIn;

import jtests.support.ArgumentsTester;

public class NBodyTest extends ArgumentsTester {
    public static final int RANGE = 96;

    public static void run(
            float[] position, float[] mass, float[] velocity, float[] next, float dt, int gid) {
        int me = 3 * gid;
        float ax = 0, ay = 0, az = 0;
        for (int j = 0; j < mass.length; j++) {
            float dx = position[3 * j] - position[me], dy = position[3 * j + 1] - position[me + 1],
                  dz = position[3 * j + 2] - position[me + 2];
            float inverse = 1f / (float) Math.sqrt(dx * dx + dy * dy + dz * dz + 0.01f);
            float pull = mass[j] * inverse * inverse * inverse;
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        next[me] = position[me] + dt * (velocity[me] += ax * dt);
        next[me + 1] = position[me + 1] + dt * (velocity[me + 1] += ay * dt);
        next[me + 2] = position[me + 2] + dt * (velocity[me + 2] += az * dt);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {floatsIn(3 * RANGE, -5, 5, 1), floatsIn(RANGE, 1, 9, 2),
                floatsIn(3 * RANGE, -1, 1, 3), new float[3 * RANGE], 0.01f};
    }
}
