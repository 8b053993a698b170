package graal_py.testing;

import graal_py.api.Range;
import graal_py.bridge.Launch;
import graal_py.bridge.MethodCall;
import graal_py.bridge.Refusal;
import graal_py.copying.Trip;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * The base class of kernel tests.
 *
 * <p>A subclass marks fields with {@link Result} and implements {@link #runTest}, which fills its
 * inputs and dispatches a kernel. {@link #testGeneratedHsail} runs that on the JVM and on a device,
 * and compares the results. Run the tests with {@code pytest}, {@code graal-py test} or JUnit.
 */
public abstract class KernelTester {
    /** Marks a field that the two runs must agree on. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.FIELD)
    public @interface Result {}

    private boolean isReference;
    private boolean unpacksLambdas;
    private Outcome lastDispatch = Outcome.NORMAL;
    /** Kept, since {@code runTest} may catch what is thrown. */
    private AssertionError refusal;
    /** The field that {@link #assertDeepEquals} is being called for, and the JVM's instance; else null. */
    private String comparedField;
    private KernelTester comparedWith;

    /** Sets up the inputs and calls one of the dispatch methods. It runs twice. */
    public abstract void runTest();

    /** The method that {@code dispatchMethodKernel} runs. */
    public String getTestMethodName() {
        return "run";
    }

    /** By how many units in the last place a float or double may differ from the JVM's. */
    protected int ulpsDelta() {
        return 0;
    }

    /** By how much a float or double may differ from the JVM's. Meeting either tolerance is enough. */
    protected double equalFloatsOrDoublesDelta() {
        return 0;
    }

    /** If this is false, the test is skipped. */
    protected boolean supportsRequiredCapabilities() {
        return true;
    }

    /** Whether the compiler inlines every call that it can. */
    public boolean aggressiveInliningEnabled() {
        return Session.current().inlinesEverything();
    }

    /** True for every device. */
    public boolean canHandleHSAILMethodCalls() {
        return true;
    }

    /** True for every device. */
    public boolean canHandleObjectAllocation() {
        return true;
    }

    /** True: a kernel may throw, which is what Graal's needed deoptimisation for. */
    protected boolean canDeoptimize() {
        return true;
    }

    /** True: a kernel may throw while it uses objects that escape analysis has removed. */
    protected boolean canHandleDeoptVirtualObjects() {
        return true;
    }

    /** True for any width: a virtual call may have any number of targets, and needs no profile. */
    protected boolean typeProfileWidthAtLeast(int width) {
        return true;
    }

    /** False: a case is never part of the outside quality suite that some of Graal's tests ask about. */
    protected boolean runningCQETests() {
        return false;
    }

    /** Returns {@code x * x}. Graal left the device to compute that, while here the work-item stays on it. */
    public static int forceDeopt(int x) {
        return x * x;
    }

    /**
     * Fails unless two values are equal to any depth, within the tolerances for floats.
     *
     * <p>It is called once for each {@link Result} field, with the JVM's value and the device's, and
     * nothing else compares them. Override it to accept results in any order, for example.
     */
    protected void assertDeepEquals(Object expected, Object actual) {
        Comparison comparison = newComparison();
        comparison.compare(comparedField == null ? "value" : comparedField, actual, expected);
        if (comparison.hasDifferences()) {
            throw new Comparison.Failure(comparison.report(), null);
        }
    }

    /** Whether the case's device is {@code sim}. The JVM's run gets the same answer. */
    public boolean runningOnSimulator() {
        return Session.current().device().equals("sim");
    }

    /** Whether Math's routines are compiled to give StrictMath's bits. */
    public boolean strictMathEnabled() {
        return Session.current().hasStrictMath();
    }

    /** Runs the test method, whose last parameter is an int, for 0 to {@code range - 1}. */
    public void dispatchMethodKernel(int range, Object... args) {
        dispatchMethodKernel(line(range), args);
    }

    /** Runs the test method, whose last parameter is an int, for each flattened id of a range. */
    public void dispatchMethodKernel(Range range, Object... args) {
        dispatch(range, null, args);
    }

    /** Runs the test method, whose last parameter is an object, for each of the items. */
    public void dispatchMethodKernel(Object[] items, Object... args) {
        dispatch(line(items.length), items, args);
    }

    /** Runs a lambda, a method reference or an object for 0 to {@code range - 1}. */
    public void dispatchLambdaKernel(int range, IntConsumer kernel) {
        dispatchLambdaKernel(line(range), kernel);
    }

    /** Runs a lambda, a method reference or an object for each flattened id of a range. */
    public void dispatchLambdaKernel(Range range, IntConsumer kernel) {
        dispatch(range, kernel, forEach(new Launch.Builder(null).call("one").workItem(), kernel, range.shape().count()));
    }

    private static Range line(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("the range must not be negative, and is " + count);
        }
        return Range.of(count);
    }

    /** Runs a lambda, a method reference or an object for each of the items. */
    public <T> void dispatchLambdaKernel(T[] items, Consumer<? super T> kernel) {
        Launch.Builder source = new Launch.Builder(null).call("one").workItem().source(Object[].class, items, 0);
        dispatch(line(items.length), index -> kernel.accept(items[index]), forEach(source, kernel, items.length));
    }

    private Launch forEach(Launch.Builder source, Object action, int count) {
        return source.call("forEach").function(Objects.requireNonNull(action), unpacksLambdas).build(count);
    }

    /**
     * Runs {@link #runTest} on the JVM in a new instance and then on the device in this one, and
     * fails unless they agree. If both throw the same exception, the device's is thrown on.
     */
    public void testGeneratedHsail() {
        unpacksLambdas = false;
        compareRuns();
    }

    /**
     * As {@link #testGeneratedHsail}, but a lambda does not travel as an object: its method is the
     * kernel, and what it captures are the arguments.
     */
    public void testGeneratedHsailUsingLambdaMethod() {
        unpacksLambdas = true;
        compareRuns();
    }

    private void compareRuns() {
        if (!supportsRequiredCapabilities()) {
            throw new Runner.Skipped("supportsRequiredCapabilities() is false");
        }
        KernelTester reference = Runner.prepare(getClass());
        Results results = new Results(getClass());
        reference.isReference = true;
        Throwable expected = reference.attempt();
        results.keep(reference);
        Throwable actual = attempt();
        if (refusal != null) {
            throw refusal;
        }
        comparedWith = reference;
        try {
            compare(expected, actual, results);
        } finally {
            comparedWith = null;
            comparedField = null;
        }
        Outcome.rethrow(actual);
    }

    /** Fails with all that differs between the runs: what they threw, and their results. */
    private void compare(Throwable expected, Throwable actual, Results results) {
        Comparison endings = newComparison();
        endings.compareOutcomes(outcome(actual), comparedWith.outcome(expected));
        if (!endings.hasDifferences()) {
            endings.compare("the exception", actual, expected);
        }
        List<String> reports = new ArrayList<>(endings.hasDifferences() ? List.of(endings.report()) : List.of());
        Throwable cause = actual;
        for (Results.Values values : results.pairWith(this)) {
            comparedField = values.name();
            try {
                assertDeepEquals(values.expected(), values.actual());
            } catch (Comparison.Failure failure) {
                reports.add(failure.getMessage());
            } catch (Throwable thrown) { // It must not pass for the exception that the test expects.
                Outcome.rethrow(Runner.isAssumption(thrown) ? thrown : null);
                reports.add("assertDeepEquals rejects " + comparedField + ": " + thrown);
                cause = cause == null ? thrown : cause;
            }
        }
        if (!reports.isEmpty()) {
            throw new Comparison.Failure(String.join("\n", reports), cause);
        }
    }

    private Comparison newComparison() {
        String device = comparedWith == null ? null : Session.current().device();
        Comparison comparison = new Comparison(device, ulpsDelta(), equalFloatsOrDoublesDelta());
        if (comparedWith != null) {
            comparison.assumeEqual(this, comparedWith); // Inner classes and lambdas lead back to them.
        }
        return comparison;
    }

    /** Runs {@code runTest}, and returns what it throws or null. */
    private Throwable attempt() {
        try {
            runTest();
            return null;
        } catch (Throwable thrown) {
            Outcome.rethrow(Runner.isAssumption(thrown) ? thrown : null);
            return thrown;
        }
    }

    /** The work-item of the latest dispatch whose exception was thrown, or -1. */
    protected int failedWorkItem() {
        return lastDispatch.workItem();
    }

    private Outcome outcome(Throwable thrown) {
        return Outcome.of(thrown, thrown == lastDispatch.thrown() ? lastDispatch.workItem() : -1);
    }

    private void dispatch(Range range, Object[] items, Object[] args) {
        // Java spreads a lone Object[] or null over the varargs, where one argument was meant.
        boolean isSpread = args == null || args.getClass() != Object[].class || methodsTaking(args.length).isEmpty();
        Object[] values = isSpread && !methodsTaking(1).isEmpty() ? new Object[] {args} : args;
        List<Method> methods = methodsTaking(values.length);
        IllegalArgumentException problem = new IllegalArgumentException(getClass().getName() + " has no method "
                + getTestMethodName() + " with " + values.length + " parameters and the work-item");
        for (Method method : methods) {
            MethodCall call;
            try {
                call = new MethodCall(method, this, values, range.shape().count(), items);
            } catch (IllegalArgumentException e) {
                problem = e;
                continue;
            }
            dispatch(range, call::invoke, call.toLaunch());
            return;
        }
        throw problem;
    }

    private List<Method> methodsTaking(int count) {
        return Runner.methods(getClass()).stream()
                .filter(m -> m.getName().equals(getTestMethodName()) && m.getParameterCount() == count + 1)
                .toList();
    }

    private void dispatch(Range range, IntConsumer workItem, Launch launch) {
        if (isReference) {
            lastDispatch = Outcome.onJvm(range.shape(), workItem);
        } else {
            Trip trip;
            try {
                trip = Session.current().run(launch, range.shape());
            } catch (Refusal e) {
                throw refusal = new Comparison.Failure(e.getMessage(), null);
            }
            lastDispatch = Outcome.of(trip.thrown, trip.workItem);
        }
        Outcome.rethrow(lastDispatch.thrown());
    }
}
