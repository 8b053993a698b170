/** Has the methods that versus_numba.py vectorizes. */
public class Formulas {
    static float lerp(float a, float b) {
        return a + 0.25f * (b - a);
    }

    static double hypotenuse(double a, double b) {
        return Math.sqrt(a * a + b * b);
    }

    static double logistic(double x) {
        return 1 / (1 + Math.exp(-x));
    }

    static int gcd(int a, int b) {
        while (b != 0) {
            int rest = a % b;
            a = b;
            b = rest;
        }
        return a;
    }

    static int escape(double cx, double cy) {
        double x = 0, y = 0;
        int count = 0;
        for (; count < 32 && x * x + y * y <= 4; count++) {
            double next = x * x - y * y + cx;
            y = 2 * x * y + cy;
            x = next;
        }
        return count;
    }
}
