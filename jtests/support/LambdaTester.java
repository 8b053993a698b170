package jtests.support;

import graal_py.testing.KernelTester;

/** Runs a lambda both ways: as an object, and as its method with the captures for arguments. */
public abstract class LambdaTester extends KernelTester {
    @Override
    public void testGeneratedHsail() {
        super.testGeneratedHsail();
        testGeneratedHsailUsingLambdaMethod();
    }
}
