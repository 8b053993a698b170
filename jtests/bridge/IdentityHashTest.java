// A map keyed by identity finds its keys on the other side, whichever side made it.
package jtests.bridge;

import graal_py.testing.KernelTester;
import java.util.HashMap;
import java.util.Map;

public class IdentityHashTest extends KernelTester {
    static class Key {}

    @Result int[] foundOnDevice = new int[8];
    @Result int[] foundOnJvm = new int[8];

    @Override
    @SuppressWarnings("unchecked")
    public void runTest() {
        Key[] keys = new Key[8], newKeys = new Key[8];
        Map<Key, int[]> given = new HashMap<>();
        Map<Key, int[]>[] made = new Map[8];
        for (int i = 0; i < 8; i++) given.put(keys[i] = new Key(), new int[] {i + 1});
        dispatchLambdaKernel(8, i -> {
            foundOnDevice[i] = given.get(keys[i])[0];
            made[i] = new HashMap<>();
            made[i].put(newKeys[i] = new Key(), new int[] {i + 10});
        });
        for (int i = 0; i < 8; i++) foundOnJvm[i] = made[i].get(newKeys[i])[0];
    }
}
