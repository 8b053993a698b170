package ported.cases.deep;

import org.junit.Assert;
import org.junit.Test;
import ported.cases.Middle;

public class Squares extends Middle {
    @Override
    protected int value(int gid, boolean isSecondRun) {
        return forceDeopt(gid + 1);
    }

    @Test
    public void test() {
        testGeneratedHsail();
        assertDeepEquals(new int[] {1, 4, 9, 16}, out);
    }

    public static class Incapable extends Squares {
        @Override
        protected boolean canDeoptimize() {
            return false;
        }
    }

    private static class Helper extends Squares {}
}

class Mistaken extends Squares {
    @Override
    protected int value(int gid, boolean isSecondRun) {
        return gid;
    }
}

class Different extends Squares {
    @Override
    protected int value(int gid, boolean isSecondRun) {
        return isSecondRun && gid == 3 ? 5 : gid;
    }
}

class Fussy extends Squares {
    @Override
    protected void assertDeepEquals(Object expected, Object actual) {
        Assert.fail("never good enough");
    }

    @Override
    @Test(expected = Throwable.class)
    public void test() {
        testGeneratedHsail();
    }
}
