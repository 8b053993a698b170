"""Phis that share a slot keep each lane's values, however the lanes part and meet."""

import numpy as np

from graal_py_hsail.devices.llvm.lanes import widening
from tests.support.java import compile_java

# It keeps the two best of some candidates. Values stay, are replaced, move down and change places.
SOURCE = """class Podium {
    record Entry(double score, double a, double b, double c, double d) {}

    static void run(double[] scores, double[] out, int gid) {
        Entry best = new Entry(0, 1, 2, 3, gid), second = new Entry(0, gid, 5, 6, 7);
        for (int k = 0; k < scores.length - gid % 7; k++) {
            double score = scores[k] * (gid % 13 - 6) / 6;
            if (score > best.score) {
                second = best;
                best = new Entry(score, k, second.a + 1, Math.sqrt(score), second.d * 0.5);
            } else if (score < -0.9) {
                Entry old = best;
                best = second;
                second = old;
            } else if (score > 0.3 && k > gid % 40) {
                break;
            }
        }
        out[2 * gid] = best.score + 2 * best.a + 3 * best.b + 5 * best.c + 7 * best.d;
        out[2 * gid + 1] = second.score + 2 * second.a + 3 * second.b + 5 * second.c + 7 * second.d;
    }
}"""


def test_lanes_give_what_the_simulator_gives(monkeypatch):
    groups, coalesce = [], widening.coalesce_phis

    def noting(*arguments):
        groups.extend(found := coalesce(*arguments))
        return found

    monkeypatch.setattr(widening, "coalesce_phis", noting)
    monkeypatch.setenv("GRAAL_PY_NO_CACHE", "1")
    kernel, scores = compile_java(SOURCE), np.random.default_rng(0).random(60)
    expected, actual = np.zeros(600), np.zeros(600)
    kernel.launch(300, scores, expected, device="sim")
    kernel.launch(300, scores, actual, device="cpu")
    assert max(map(len, groups)) > 1
    assert actual.tolist() == expected.tolist()
