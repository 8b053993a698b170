// Identity hashes stay put, and interned strings are the literals.
package jtests.jdk;

import java.util.IdentityHashMap;
import java.util.Map;
import jtests.support.ArgumentsTester;

public class IdentitiesTest extends ArgumentsTester {
    private static final int RANGE = 16;

    static final Object SHARED = new Object();
    static final int HASH_AT_START = SHARED.hashCode();
    static final String EARLY = new String(new char[] {'e', '1'}).intern();

    public static void run(long[] out, int gid) {
        Object own = new Object();
        Map<Object, Integer> seen = new IdentityHashMap<>();
        seen.put(own, 1);
        seen.put(new String("twin"), 2);
        seen.put(new String("twin"), 3);
        out[5 * gid] = seen.size() * 10 + seen.get(own);
        out[5 * gid + 1] = System.identityHashCode(SHARED) == HASH_AT_START && own.hashCode() == own.hashCode() ? 1 : 0;
        out[5 * gid + 2] = ("lit" + gid % 2).intern() == "lit1" ? 1 : 0;
        out[5 * gid + 3] = ("new" + gid % 3).intern() == ("new" + gid % 3).intern() ? 1 : 0;
        out[5 * gid + 4] = ("e" + gid).intern() == EARLY ? 1 : 0;
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[5 * RANGE]});
    }
}
