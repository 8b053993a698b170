/** Formats numbers and text. */
public class FormattedRow {
    public static void run(int[] out, int gid) {
        out[gid] = String.format("%5d|%-6s|%.2f", gid, "row", gid / 3.0).hashCode();
    }
}
