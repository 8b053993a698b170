/** The smallest useful kernel: y = a * x + y. */
public class Saxpy {
    static void run(float a, float[] x, float[] y, int i) {
        y[i] = a * x[i] + y[i];
    }
}
