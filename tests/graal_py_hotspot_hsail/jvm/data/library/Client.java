import java.util.stream.IntStream;

/** Calls a library whose locks it takes only for items above its argument. */
public class Client {
    public static void main(String[] args) {
        int most = Integer.parseInt(args[0]);
        int[] out = new int[500];
        Helper.square(0);
        long started = Helper.STARTED;
        IntStream.range(0, out.length).parallel().forEach(i -> {
            Helper.present(out)[i] = Helper.square(i) + (Helper.STARTED == started ? 1 : 0);
            out[i] += Helper.clamp(i, most);
        });
        System.out.println(java.util.Arrays.hashCode(out) + " " + Helper.complaints);
    }
}
