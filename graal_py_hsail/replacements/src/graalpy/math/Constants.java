// Written by scripts/derive_math_constants.py; edit that instead.
package graalpy.math;

/** X_LO is what rounding took from X, and X_LOWEST what it took from X_LO. */
final class Constants {
    static final double LN_2 = 0x1.62e42fefa39efp-1;
    static final double LN_2_LO = 0x1.abc9e3b39803fp-56;
    static final double LOG2_E = 0x1.71547652b82fep+0;
    static final double LOG10_E = 0x1.bcb7b1526e50ep-2;
    static final double LOG10_E_LO = 0x1.95355baaafad3p-57;
    static final double HALF_PI = 0x1.921fb54442d18p+0;
    static final double HALF_PI_LO = 0x1.1a62633145c07p-54;
    static final double HALF_PI_LOWEST = -0x1.f1976b7ed8fbcp-110;
    static final double TWO_OVER_PI = 0x1.45f306dc9c883p-1;
    static final double TAN_EIGHTH_PI = 0x1.a827999fcef32p-2;
    static final double CBRT_2 = 0x1.428a2f98d728bp+0;
    static final double SIXTH = 0x1.5555555555555p-3;
    static final double SIXTH_LO = 0x1.5555555555555p-57;
    static final double TWELFTH = 0x1.5555555555555p-4;
    static final double TWELFTH_LO = 0x1.5555555555555p-58;
    static final double EIGHTIETH = 0x1.999999999999ap-7;
    static final double EIGHTIETH_LO = -0x1.999999999999ap-61;
    static final long SQRT_HALF_BITS = 0x3fe6a09e667f3bcdL;

    static final float FLOAT_LN_2 = 0x1.62e430p-1f;
    static final float FLOAT_LOG2_E = 0x1.715476p+0f;
    static final float FLOAT_PI = 0x1.921fb4p+1f;
    static final float FLOAT_PI_LO = 0x1.4442d0p-23f;
    static final float FLOAT_ONE_OVER_PI = 0x1.45f306p-2f;
    static final int FLOAT_SQRT_HALF_BITS = 0x3f3504f3;

    /** The digit of 2/pi, in base 2^64, whose weight is 2^(-64 n). */
    @graalpy.api.OutOfLine
    static long twoOverPiWord(int n) {
        return switch (n) {
            case 1 -> 0xa2f9836e4e441529L;
            case 2 -> 0xfc2757d1f534ddc0L;
            case 3 -> 0xdb6295993c439041L;
            case 4 -> 0xfe5163abdebbc561L;
            case 5 -> 0xb7246e3a424dd2e0L;
            case 6 -> 0x06492eea09d1921cL;
            case 7 -> 0xfe1deb1cb129a73eL;
            case 8 -> 0xe88235f52ebb4484L;
            case 9 -> 0xe99c7026b45f7e41L;
            case 10 -> 0x3991d639835339f4L;
            case 11 -> 0x9c845f8bbdf9283bL;
            case 12 -> 0x1ff897ffde05980fL;
            case 13 -> 0xef2f118b5a0a6d1fL;
            case 14 -> 0x6d367ecf27cb09b7L;
            case 15 -> 0x4f463f669e5fea2dL;
            case 16 -> 0x7527bac7ebe5f17bL;
            case 17 -> 0x3d0739f78a5292eaL;
            case 18 -> 0x6bfb5fb11f8d5d08L;
            case 19 -> 0x56033046fc7b6babL;
            default -> 0;
        };
    }

    private Constants() {}
}
