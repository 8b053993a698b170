import java.util.concurrent.atomic.AtomicInteger;

class Kinds {
    static final AtomicInteger NEXT = new AtomicInteger();

    record Point(int x, int y) {}

    static void saxpy(float a, float[] x, float[] y, int i) {
        y[i] += a * x[i];
    }

    static void narrow(byte[] b, char[] c, short[] s, long[] out, int i) {
        switch (b[i]) {
            case 0: out[i] = c[i]; break;
            case 1: out[i] = s[i] / b[0]; break;
            case 2: out[i] = Long.reverse(s[i]); break;
            default: out[i] = Long.bitCount(b[i]);
        }
    }

    static void roots(double[] x, int i) {
        double a = x[i], b = a * a, c = b * a, d = c * a, e = d * a, f = e * a, g = f * a, h = g * a;
        for (int n = 0; n < i; n++) a += Math.sqrt(b + c + d + e + f + g + h + n) + b * h / (c + g) - d * f / e;
        x[i] = a;
    }

    static void waves(float[] x, int i) {
        x[i] = (float) Math.sin(x[i]);
    }

    static void calls(int[] out, int i) {
        out[i] = twice(i) + 1;
    }

    static void objects(Point[] points, int[] out, int i) {
        points[NEXT.getAndIncrement()] = new Point(i, fibonacci(i));
        out[i] = points[0].y;
    }

    static int twice(int x) {
        return x + x;
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static long now() {
        return System.nanoTime();
    }
}
