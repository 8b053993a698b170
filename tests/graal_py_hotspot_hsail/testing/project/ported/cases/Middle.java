package ported.cases;

import ported.infra.*;

public abstract class Middle extends /* GraalKernelTester */ Shuffled {
    @Override
    protected boolean supportsRequiredCapabilities() {
        return canDeoptimize() && canHandleDeoptVirtualObjects() && typeProfileWidthAtLeast(8) && !runningCQETests();
    }
}
