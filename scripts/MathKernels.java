/** One kernel for each routine whose accuracy is measured. */
public class MathKernels {
    public static void sin(double[] x, double[] out, int i) {
        out[i] = Math.sin(x[i]);
    }

    public static void cos(double[] x, double[] out, int i) {
        out[i] = Math.cos(x[i]);
    }

    public static void tan(double[] x, double[] out, int i) {
        out[i] = Math.tan(x[i]);
    }

    public static void asin(double[] x, double[] out, int i) {
        out[i] = Math.asin(x[i]);
    }

    public static void acos(double[] x, double[] out, int i) {
        out[i] = Math.acos(x[i]);
    }

    public static void atan(double[] x, double[] out, int i) {
        out[i] = Math.atan(x[i]);
    }

    public static void exp(double[] x, double[] out, int i) {
        out[i] = Math.exp(x[i]);
    }

    public static void expm1(double[] x, double[] out, int i) {
        out[i] = Math.expm1(x[i]);
    }

    public static void log(double[] x, double[] out, int i) {
        out[i] = Math.log(x[i]);
    }

    public static void log10(double[] x, double[] out, int i) {
        out[i] = Math.log10(x[i]);
    }

    public static void log1p(double[] x, double[] out, int i) {
        out[i] = Math.log1p(x[i]);
    }

    public static void cbrt(double[] x, double[] out, int i) {
        out[i] = Math.cbrt(x[i]);
    }

    public static void sinh(double[] x, double[] out, int i) {
        out[i] = Math.sinh(x[i]);
    }

    public static void cosh(double[] x, double[] out, int i) {
        out[i] = Math.cosh(x[i]);
    }

    public static void tanh(double[] x, double[] out, int i) {
        out[i] = Math.tanh(x[i]);
    }

    public static void atan2(double[] x, double[] y, double[] out, int i) {
        out[i] = Math.atan2(x[i], y[i]);
    }

    public static void pow(double[] x, double[] y, double[] out, int i) {
        out[i] = Math.pow(x[i], y[i]);
    }

    public static void hypot(double[] x, double[] y, double[] out, int i) {
        out[i] = Math.hypot(x[i], y[i]);
    }

    public static void IEEEremainder(double[] x, double[] y, double[] out, int i) {
        out[i] = Math.IEEEremainder(x[i], y[i]);
    }

    public static void sinFloat(float[] x, float[] out, int i) {
        out[i] = (float) Math.sin(x[i]);
    }

    public static void cosFloat(float[] x, float[] out, int i) {
        out[i] = (float) Math.cos(x[i]);
    }

    public static void expFloat(float[] x, float[] out, int i) {
        out[i] = (float) Math.exp(x[i]);
    }

    public static void logFloat(float[] x, float[] out, int i) {
        out[i] = (float) Math.log(x[i]);
    }
}
