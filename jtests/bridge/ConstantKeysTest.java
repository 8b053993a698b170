// Classes and enum constants hash by identity, and each side has made its own.
package jtests.bridge;

import graal_py.testing.KernelTester;
import java.time.temporal.ChronoField;
import java.util.HashMap;
import java.util.Map;

public class ConstantKeysTest extends KernelTester {
    enum Suit { HEARTS, SPADES {} }

    static final Map<Object, int[]> EARLY = new HashMap<>();

    static {
        for (int i = 0; i < 6; i++) EARLY.put(key(i), new int[] {i + 20});
    }

    @Result int[] found = new int[18];

    static Object key(int i) {
        return switch (i) {
            case 0 -> String.class;
            case 1 -> Suit.class;
            case 2 -> int[].class;
            case 3 -> Suit.HEARTS;
            case 4 -> Suit.SPADES;
            default -> ChronoField.YEAR;
        };
    }

    @Override
    @SuppressWarnings("unchecked")
    public void runTest() {
        Map<Object, int[]> given = new HashMap<>();
        Map<Object, int[]>[] made = new Map[6];
        for (int i = 0; i < 6; i++) given.put(key(i), new int[] {i + 1});
        dispatchLambdaKernel(6, i -> {
            found[i] = given.get(key(i))[0];
            found[6 + i] = EARLY.get(key(i))[0];
            made[i] = new HashMap<>();
            made[i].put(key(i), new int[] {i + 10});
        });
        for (int i = 0; i < 6; i++) found[12 + i] = made[i].get(key(i))[0];
    }
}
