/** Builds, edits and hashes a string. */
public class BuiltText {
    public static void run(int[] out, int gid) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i <= gid % 5; i++)
            text.append(i * gid).append(' ').append(i % 2 == 0);
        out[gid] = text.reverse().insert(0, "x").toString().toUpperCase().hashCode();
    }
}
