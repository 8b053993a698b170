// A gravity step through a helper method, which is inlined or else really called.
package jtests.dispatch;

import graal_py.testing.KernelTester;

public class StaticNBodyCallTest extends KernelTester {
    private static final int BODIES = 64;
    private static final float DT = 0.005f, SOFTENING = 0.1f, MASS = 5;

    @Result float[] next = new float[3 * BODIES];
    @Result float[] velocity = new float[3 * BODIES];

    static void step(float[] position, float[] next, float[] velocity, int me) {
        float ax = 0, ay = 0, az = 0;
        for (int other = 0; other < position.length; other += 3) {
            float dx = position[other] - position[me];
            float dy = position[other + 1] - position[me + 1];
            float dz = position[other + 2] - position[me + 2];
            float pull = pull(dx, dy, dz);
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        next[me] = position[me] + DT * (velocity[me] += DT * ax);
        next[me + 1] = position[me + 1] + DT * (velocity[me + 1] += DT * ay);
        next[me + 2] = position[me + 2] + DT * (velocity[me + 2] += DT * az);
    }

    static float pull(float dx, float dy, float dz) {
        float inverse = 1 / (float) Math.sqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
        return MASS * inverse * inverse * inverse;
    }

    public static void run(float[] position, float[] next, float[] velocity, int gid) {
        step(position, next, velocity, 3 * gid);
    }

    @Override
    protected boolean supportsRequiredCapabilities() {
        return aggressiveInliningEnabled() || canHandleHSAILMethodCalls();
    }

    @Override
    public void runTest() {
        float[] position = new float[3 * BODIES];
        for (int i = 0; i < position.length; i++) position[i] = i * 37 % 101 / 10f - 5;
        dispatchMethodKernel(BODIES, position, next, velocity);
    }
}
