package graalpy.groups;

/** Takes the place of {@code graal_py.api.Work} in a kernel. Each native method is a node of the graph IR. */
final class Work {
    private static final int LANES = 32;

    private Work() {}

    static int globalId(int dimension) {
        return choose(dimension, globalIdIn(0), globalIdIn(1), globalIdIn(2));
    }

    static int globalSize(int dimension) {
        return choose(dimension, globalSizeIn(0), globalSizeIn(1), globalSizeIn(2));
    }

    static int localId(int dimension) {
        return choose(dimension, localIdIn(0), localIdIn(1), localIdIn(2));
    }

    static int localSize(int dimension) {
        return choose(dimension, localSizeIn(0), localSizeIn(1), localSizeIn(2));
    }

    static int groupId(int dimension) {
        return choose(dimension, groupIdIn(0), groupIdIn(1), groupIdIn(2));
    }

    static int groupCount(int dimension) {
        return choose(dimension, groupCountIn(0), groupCountIn(1), groupCountIn(2));
    }

    /** Any other dimension throws as it does on a JVM, where it is an index. */
    private static int choose(int dimension, int x, int y, int z) {
        return dimension == 0 ? x : dimension == 1 ? y : dimension == 2 ? z : (new int[3])[dimension];
    }

    static float[] groupFloats(int length) {
        return floats(checked(length));
    }

    static byte[] groupBytes(int length) {
        return bytes(checked(length));
    }

    static short[] groupShorts(int length) {
        return shorts(checked(length));
    }

    static int[] groupInts(int length) {
        return ints(checked(length));
    }

    static long[] groupLongs(int length) {
        return longs(checked(length));
    }

    static double[] groupDoubles(int length) {
        return doubles(checked(length));
    }

    /** A negative length throws as it does for any array. The compiler drops the unused one that is made here. */
    private static int checked(int length) {
        return length < 0 ? new byte[length].length : length;
    }

    static int laneCount() {
        return LANES;
    }

    static int shuffle(int value, int lane) {
        return permute(value, lane & LANES - 1, isAbsent(lane));
    }

    static long shuffle(long value, int lane) {
        return permute(value, lane & LANES - 1, isAbsent(lane));
    }

    static float shuffle(float value, int lane) {
        return Float.intBitsToFloat(shuffle(Float.floatToRawIntBits(value), lane));
    }

    static double shuffle(double value, int lane) {
        return Double.longBitsToDouble(shuffle(Double.doubleToRawLongBits(value), lane));
    }

    /** Gives 1 for a lane that takes no part, whose value HSAIL leaves undefined. A shift counts modulo the lanes. */
    private static int isAbsent(int lane) {
        return ~(int) ballot(true) >>> lane & 1;
    }

    static native void barrier();
    static native int laneId();
    static native long ballot(boolean vote);

    private static native int globalIdIn(int dimension);
    private static native int globalSizeIn(int dimension);
    private static native int localIdIn(int dimension);
    private static native int localSizeIn(int dimension);
    private static native int groupIdIn(int dimension);
    private static native int groupCountIn(int dimension);

    private static native float[] floats(int length);
    private static native byte[] bytes(int length);
    private static native short[] shorts(int length);
    private static native int[] ints(int length);
    private static native long[] longs(int length);
    private static native double[] doubles(int length);

    private static native int permute(int value, int lane, int givesZero);
    private static native long permute(long value, int lane, int givesZero);
}
