package graalpy.streams;

/** Adds doubles by Kahan's method, in the steps that give the same bits as the JDK's sequential sum. */
final class CompensatedSum extends Sink {
    long count;
    private double sum;
    private double excess;
    /** Infinite terms make the excess NaN, and then only the plain sum is right. */
    private double plainSum;

    CompensatedSum of(Flow flow) {
        flow.each(this);
        return this;
    }

    @Override
    boolean accept(Value value) {
        double term = value.asDouble() - excess;
        double total = sum + term;
        excess = total - sum - term;
        sum = total;
        plainSum += value.asDouble();
        count++;
        return true;
    }

    double result() {
        double result = sum - excess;
        return result != result && Math.abs(plainSum) == Double.POSITIVE_INFINITY ? plainSum : result;
    }
}
