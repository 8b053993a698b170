package jtests.support;

import graal_py.testing.KernelTester;
import java.util.Arrays;
import java.util.List;

/**
 * For a kernel whose results are its arguments. If work-items throw, the lowest one's exception is
 * a result too, down to its stack trace.
 */
public abstract class ArgumentsTester extends KernelTester {
    @Result private Object[] args;
    @Result private Throwable thrown;
    @Result private int workItem;
    @Result private List<String> stack;

    protected void check(int range, Object[] arguments) {
        args = arguments;
        try {
            dispatchMethodKernel(range, arguments);
        } catch (Throwable e) {
            if (failedWorkItem() < 0) {
                throw e; // The test itself is wrong, and would be so in both runs.
            }
            thrown = e;
            workItem = failedWorkItem();
            stack = Arrays.stream(e.getStackTrace())
                    .takeWhile(frame -> !frame.getClassName().matches("(jdk\\.internal\\.reflect|graal_py)\\..*"))
                    .map(frame -> frame.getClassName() + "." + frame.getMethodName() + ":" + frame.getLineNumber())
                    .toList();
        }
    }
}
