// A lambda captures every primitive type, arrays, a string, an object, null and this.
package jtests.dispatch;

import jtests.support.LambdaTester;

public class CapturesTest extends LambdaTester {
    record Scale(int factor) {}

    @Result double[] out;
    @Result String[] labels;
    private int own = 11;

    @Override
    public void runTest() {
        boolean z = own > 0;
        byte b = (byte) -own;
        char c = (char) (0xff00 + own);
        short s = (short) (-900 * own);
        int n = 3 * own;
        long l = (long) own << 40;
        float f = own / 7f;
        double d = own / 9.0;
        int[] table = {own, 2, 3}, missing = null;
        String text = "caf\u00e9 " + own;
        Scale scale = new Scale(own);
        double[] values = out = new double[24];
        labels = new String[24];
        dispatchLambdaKernel(24, i -> {
            values[i] = (z ? b : 0) + c + s + n + l * f + d + table[i % 3] * scale.factor() + own;
            labels[i] = missing == null && i % 2 == 0 ? text : null;
        });
    }
}
