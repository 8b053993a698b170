import pytest

from tests.support.java import java_classes

SOURCE = """\
public class Kernels {
    static void run(float a, float[] x, float[] y, int gid) {
        y[gid] = a * x[gid] + y[gid];
    }

    static void scalars(boolean z, byte b, char c, short s, int i, long j, float f, double d,
            String text, long[] out, int gid) {
        long[] all = {z ? 1 : 0, b, c, s, i, j, Float.floatToRawIntBits(f),
            Double.doubleToRawLongBits(d), text == null ? -1 : text.length()};
        out[gid] = all[gid];
    }

    static void rows(int[][] matrix, int[] file, int gid) {
        for (int value : matrix[gid]) file[gid] += value;
        matrix[gid][0] = -1;
    }

    static void move(double step, Point point) {
        point.x += step;
    }

    static void everything(Point[] points, double[] out, int gid) {
        points[0] = points[1];
        double x = points[gid].x, y = x * x, z = y * x, u = z * x, v = u * x, w = v * x;
        double p = w * x, q = p * x, r = q * x, sine = (float) Math.sin((float) x);
        out[gid] = sine + (gid > 3 ? twice(gid) : y) + z + u + v + w + p + q + r;
    }

    static void allocate(int size, Point[] out, int gid) {
        out[gid].data = new int[size];
    }

    static void spin(int[] flag, int gid) {
        while (flag[0] == 0) flag[1]++;
    }

    static void locked(int[] count, int gid) {
        synchronized (Kernels.class) {
            count[0]++;
        }
    }

    static int twice(int x) {
        return 2 * x;
    }

    static void clock(long[] out, int gid) {
        out[gid] = System.nanoTime();
    }

    enum Side { LEFT, RIGHT }

    static void loose(Side side, Object[] things, String[] out, int gid) {
        out[gid] = side.ordinal() + things[gid].getClass().getSimpleName() + (char) (0xd800 * gid);
    }
}

class Point {
    double x;
    int[] data;

    Point(double x) { this.x = x; }
    Point(int x) { this.x = -x; }
    Point(double x, int[] data) { this.x = x; this.data = data; }

    void run(int gid) {
        data[gid] += x;
    }
}

class Library {
    static int square(int x) { return x * x; }
    static void fill(int[] out, int gid) { out[gid] = square(gid); }
    static native long now();
    public static void main(String[] args) { System.out.println(square(3)); }
}

class Hopeless {
    static native long now();
}
"""


@pytest.fixture
def classes():
    return java_classes(SOURCE)


@pytest.fixture
def kernels(classes):
    return classes / "Kernels.class"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
