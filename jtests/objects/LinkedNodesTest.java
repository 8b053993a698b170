// Each work-item allocates a list of its own length, reverses it in place and walks it.
package jtests.objects;

import static jtests.support.Inputs.longs;

import jtests.support.ArgumentsTester;

public class LinkedNodesTest extends ArgumentsTester {
    public static final int RANGE = 333;

    static final class Node {
        final long value;
        Node next;

        Node(long value, Node next) {
            this.value = value;
            this.next = next;
        }
    }

    public static void run(long[] in, long[] out, int gid) {
        Node head = null;
        for (int i = 0; i < gid % 23; i++) head = new Node(in[i] + gid, head);
        Node reversed = null;
        while (head != null) {
            Node rest = head.next;
            head.next = reversed;
            reversed = head;
            head = rest;
        }
        for (Node n = reversed; n != null; n = n.next) out[gid] = out[gid] * 31 + n.value;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {longs(23, 1), new long[RANGE]};
    }
}
