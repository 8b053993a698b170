/** Splits a string that is made at run time, and parses its fields. */
public class SplitFields {
    public static void run(int[] out, int gid) {
        for (String field : (gid + "," + 2 * gid + ",7").split(","))
            out[gid] += Integer.parseInt(field);
    }
}
