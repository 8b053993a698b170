package graalpy.math;

/** HSAIL's approximate instructions. The compiler replaces each call by the one of its name. */
final class Native {
    private Native() {}

    /** Only for x in [-pi, pi]. */
    static native float nsin(float x);

    /** Only for x in [-pi, pi]. */
    static native float ncos(float x);

    static native float nexp2(float x);

    static native float nlog2(float x);
}
