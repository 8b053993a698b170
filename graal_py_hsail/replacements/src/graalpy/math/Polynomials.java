// Written by scripts/derive_math_constants.py; edit that instead.
package graalpy.math;

import static java.lang.Math.fma;

/** Horner's rule on odd and even terms apart, which halves its latency. */
final class Polynomials {
    /**
     * (e^x - 1 - x - x^2/2) / x^3.
     * Relative error 2^-52.8 on [-0.3469, 0.3469].
     */
    static double exp(double x) {
        double square = x * x;
        double odd = 0x1.1f6717774d5e0p-29;
        odd = fma(odd, square, 0x1.27e4e1dcf773bp-22);
        odd = fma(odd, square, 0x1.a01a01a48116fp-16);
        odd = fma(odd, square, 0x1.6c16c16c167dap-10);
        odd = fma(odd, square, 0x1.5555555555555p-5);
        double even = 0x1.af390ba7e6f47p-26;
        even = fma(even, square, 0x1.71de0d85293b8p-19);
        even = fma(even, square, 0x1.a01a01a7cebcdp-13);
        even = fma(even, square, 0x1.11111111109a6p-7);
        return fma(fma(even, x, odd), x, 0x1.5555555555556p-3);
    }

    /**
     * (2 atanh(r/2) - r) / r^3, where x = r^2.
     * Relative error 2^-50.9 on [0, 0.118].
     */
    static double log(double x) {
        double square = x * x;
        double odd = 0x1.39fd392179a95p-16;
        odd = fma(odd, square, 0x1.c71c62c639fdep-12);
        odd = fma(odd, square, 0x1.9999999995204p-7);
        double even = 0x1.2b6688a387e03p-18;
        even = fma(even, square, 0x1.7462bd8f7796ep-14);
        even = fma(even, square, 0x1.2492492e09d4dp-9);
        return fma(fma(even, x, odd), x, 0x1.5555555555558p-4);
    }

    /**
     * (2 atanh(r/2) - r - r^3/12 - r^5/80) / r^7, where x = r^2.
     * Relative error 2^-54.0 on [0, 0.118].
     */
    static double longLog(double x) {
        double square = x * x;
        double odd = 0x1.b2f8136d96ab3p-25;
        odd = fma(odd, square, 0x1.e1f01007ace99p-21);
        odd = fma(odd, square, 0x1.3b13b16bc3d14p-16);
        odd = fma(odd, square, 0x1.c71c71c71c826p-12);
        double even = 0x1.acf60ade8546cp-23;
        even = fma(even, square, 0x1.1110f7d31d4a6p-18);
        even = fma(even, square, 0x1.745d1745a3670p-14);
        return fma(fma(even, x, odd), x, 0x1.2492492492492p-9);
    }

    /**
     * (sin r - r + r^3/6) / r^5, where x = r^2.
     * Relative error 2^-55.9 on [0, 0.6181].
     */
    static double sin(double x) {
        double square = x * x;
        double odd = -0x1.ab927d42cd640p-41;
        odd = fma(odd, square, -0x1.ae645532257fep-26);
        odd = fma(odd, square, -0x1.a01a01a019ed3p-13);
        double even = 0x1.612259280a9d4p-33;
        even = fma(even, square, 0x1.71de3a550bf1ap-19);
        return fma(fma(even, x, odd), x, 0x1.1111111111111p-7);
    }

    /**
     * (cos r - 1 + r^2/2) / r^4, where x = r^2.
     * Relative error 2^-54.0 on [0, 0.6181].
     */
    static double cos(double x) {
        double square = x * x;
        double odd = -0x1.907c0e63adbb6p-37;
        odd = fma(odd, square, -0x1.27e4fa15bd814p-22);
        odd = fma(odd, square, -0x1.6c16c16c16960p-10);
        double even = 0x1.1eeb66b683028p-29;
        even = fma(even, square, 0x1.a01a019f4d0edp-16);
        return fma(fma(even, x, odd), x, 0x1.5555555555555p-5);
    }

    /**
     * (asin r - r) / r^3, where x = r^2.
     * Relative error 2^-54.0 on [0, 0.2505].
     */
    static double asin(double x) {
        double square = x * x;
        double odd = 0x1.e70d853fb25cap-6;
        odd = fma(odd, square, 0x1.426950e8bb6efp-6);
        odd = fma(odd, square, 0x1.31cd49c20faa4p-7);
        odd = fma(odd, square, 0x1.7b04b37002ce0p-7);
        odd = fma(odd, square, 0x1.1c4efe1e92497p-6);
        odd = fma(odd, square, 0x1.f1c71c7a8c161p-6);
        odd = fma(odd, square, 0x1.333333333338bp-4);
        double even = -0x1.3e340c5b8cd86p-6;
        even = fma(even, square, 0x1.88992538d758ap-9);
        even = fma(even, square, 0x1.3b374a054b321p-7);
        even = fma(even, square, 0x1.c9907f866f20ap-7);
        even = fma(even, square, 0x1.6e8ba118f4933p-6);
        even = fma(even, square, 0x1.6db6db6dabd03p-5);
        return fma(fma(even, x, odd), x, 0x1.5555555555555p-3);
    }

    /**
     * (atan r - r) / r^3, where x = r^2.
     * Relative error 2^-53.8 on [0, 0.1719].
     */
    static double atan(double x) {
        double square = x * x;
        double odd = 0x1.0a5f8c60d732cp-6;
        odd = fma(odd, square, 0x1.74c9760b1bea4p-5);
        odd = fma(odd, square, 0x1.e19978381e052p-5);
        odd = fma(odd, square, 0x1.3b139279535a8p-4);
        odd = fma(odd, square, 0x1.c71c71c2f37e8p-4);
        odd = fma(odd, square, 0x1.9999999999952p-3);
        double even = -0x1.1aff6533dd0e5p-5;
        even = fma(even, square, -0x1.ac761b5db4f38p-5);
        even = fma(even, square, -0x1.110e81459346ep-4);
        even = fma(even, square, -0x1.745d165a9c002p-4);
        even = fma(even, square, -0x1.249249248d684p-3);
        return fma(fma(even, x, odd), x, -0x1.5555555555555p-2);
    }

    /**
     * The cube root of x.
     * Relative error 2^-21.9 on [0.7071, 1.414].
     */
    static double cbrt(double x) {
        double square = x * x;
        double odd = 0x1.30718c1e4796bp-3;
        odd = fma(odd, square, 0x1.e400015851becp-1);
        odd = fma(odd, square, 0x1.306446bbace8cp+0);
        double even = -0x1.3bac61f398ad9p-6;
        even = fma(even, square, -0x1.fc227fc4e1f41p-2);
        even = fma(even, square, -0x1.2acd95db1b589p+0);
        return fma(fma(even, x, odd), x, 0x1.9949af1b31d11p-2);
    }

    private Polynomials() {}
}
