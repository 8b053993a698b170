"""Random launches over a graph of objects, in a heap so small that it is collected all the time."""

import pickle
import random

import numpy as np
import pytest

from tests.support.java import compile_java

SOURCE = """class Forest {
    static final Node[] ROOTS = new Node[40];

    static class Node {
        long value;
        Node left, right;
        int[] payload;

        Node(int[] payload) { this.payload = payload; }
    }

    /** Builds on its own tree, drops parts of it, and adds up what is left. */
    static void run(int[][] steps, Node[] held, long[] sums, int gid) {
        for (int step : steps[gid]) {
            Node made = new Node(new int[1 + step % 300]), root = ROOTS[gid];
            made.value = made.payload[made.payload.length - 1] = step;
            switch (step % 5) {
                case 0 -> ROOTS[gid] = null;
                case 1 -> { made.left = root; ROOTS[gid] = made; }
                case 2 -> { if (root != null) root.right = made; }
                case 3 -> { if (root != null) root.right = held[gid]; }
                default -> held[gid] = made;
            }
        }
        for (Node node = ROOTS[gid]; node != null; node = node.left) {
            sums[gid] += node.value;
            if (node.right != null) sums[gid] += node.right.payload[node.right.payload.length - 1];
        }
    }
}
"""


@pytest.mark.parametrize("oops", ["based", "off"])
def test_every_live_object_survives(cuda, oops):
    chance, kernel = random.Random(oops), compile_java(SOURCE, compressed_oops=oops)
    trees, held, in_hand = [[] for _ in range(40)], [None] * 40, [0] * 40
    for round in range(40):
        index = chance.randrange(40)
        held[index], in_hand[index] = kernel.new("Node", np.full(5000, round, np.int32)), round
        steps = np.array([chance.choices(range(9999), k=12) for _ in trees], np.int32)
        sums, device = np.zeros(40, np.int64), chance.choice(["sim", "cpu", cuda])
        kernel.launch(40, steps, held, sums, device=device, heap_size=1 << 20)
        for index, tree in enumerate(trees):  # Each node is its value and its right one's.
            for step in steps[index].tolist():
                if step % 5 == 0:
                    tree.clear()
                elif step % 5 == 1:
                    tree.append([step, 0])
                elif step % 5 == 4:
                    in_hand[index] = step
                elif tree:
                    tree[-1][1] = step if step % 5 == 2 else in_hand[index]
        assert sums.tolist() == [sum(map(sum, tree)) for tree in trees]
        assert [node.payload[-1] if node else 0 for node in held] == in_hand
        if round == 20:
            kernel, held = pickle.loads(pickle.dumps((kernel, held)))
