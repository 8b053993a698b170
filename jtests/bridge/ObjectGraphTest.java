// Cycles, sharing, and private fields that a subclass hides, in both directions.
package jtests.bridge;

import graal_py.testing.KernelTester;

public class ObjectGraphTest extends KernelTester {
    static class Base {
        private int value;
        Link next;

        int inherited() {
            return value++;
        }
    }

    static class Link extends Base {
        private int value = 100;
        Object partner;
        byte[] unused = {1, 2, 3};
    }

    @Result Link[] ring = new Link[16];
    @Result boolean identitiesHold = true;

    void run(Object shared, int gid) {
        Link link = ring[gid], made = new Link();
        link.value += link.inherited() + (link.next.next == ring[(gid + 2) % ring.length] ? 1 : 0);
        made.next = made;
        made.partner = new Object[] {link, shared, made};
        link.partner = made;
    }

    @Override
    public void runTest() {
        Object shared = new Object();
        for (int i = 0; i < ring.length; i++) ring[i] = new Link();
        for (int i = 0; i < ring.length; i++) ring[i].next = ring[(i + 1) % ring.length];
        dispatchMethodKernel(ring.length, shared);
        for (Link link : ring) {
            Link made = (Link) link.partner;
            Object[] held = (Object[]) made.partner;
            identitiesHold &= made.next == made && held[0] == link && held[1] == shared && held[2] == made;
        }
    }
}
