// A copy made on the device has the fields that the kernel never names.
package jtests.bridge;

import graal_py.testing.KernelTester;

public class CloneTest extends KernelTester {
    static class Sheep implements Cloneable {
        int age;
        String name;

        Sheep older() throws CloneNotSupportedException {
            Sheep copy = (Sheep) clone();
            copy.age++;
            return copy;
        }
    }

    @Result Sheep[] flock = new Sheep[5];

    void run(int gid) throws CloneNotSupportedException {
        flock[gid] = flock[gid].older();
    }

    @Override
    public void runTest() {
        for (int i = 0; i < flock.length; i++) {
            flock[i] = new Sheep();
            flock[i].name = "Dolly " + i;
        }
        dispatchMethodKernel(flock.length);
    }
}
