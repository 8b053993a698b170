// wide iinc, wide loads and stores of locals past slot 255, and ldc_w of constants past index 255.
package jtests.core;

import static jtests.support.Inputs.ints;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class WideLocalsTest extends ArgumentsTester {
    public static final int RANGE = 70;

    public static void run(int[] a, long[] out, int gid) {
        int small = a[gid];
        small += 127;
        small += 128;
        small -= 129;
        small += 32767;
        small -= 32768;
        small += 40000;
        long v0 = small;
        long v1 = v0 + 1, v2 = v1 + 2, v3 = v2 + 3, v4 = v3 + 4, v5 = v4 + 5, v6 = v5 + 6, v7 = v6 + 7,
             v8 = v7 + 8, v9 = v8 + 9, v10 = v9 + 10, v11 = v10 + 11, v12 = v11 + 12, v13 = v12 + 13,
             v14 = v13 + 14, v15 = v14 + 15, v16 = v15 + 16, v17 = v16 + 17, v18 = v17 + 18, v19 = v18 + 19,
             v20 = v19 + 20, v21 = v20 + 21, v22 = v21 + 22, v23 = v22 + 23, v24 = v23 + 24, v25 = v24 + 25,
             v26 = v25 + 26, v27 = v26 + 27, v28 = v27 + 28, v29 = v28 + 29, v30 = v29 + 30, v31 = v30 + 31,
             v32 = v31 + 32, v33 = v32 + 33, v34 = v33 + 34, v35 = v34 + 35, v36 = v35 + 36, v37 = v36 + 37,
             v38 = v37 + 38, v39 = v38 + 39, v40 = v39 + 40, v41 = v40 + 41, v42 = v41 + 42, v43 = v42 + 43,
             v44 = v43 + 44, v45 = v44 + 45, v46 = v45 + 46, v47 = v46 + 47, v48 = v47 + 48, v49 = v48 + 49,
             v50 = v49 + 50, v51 = v50 + 51, v52 = v51 + 52, v53 = v52 + 53, v54 = v53 + 54, v55 = v54 + 55,
             v56 = v55 + 56, v57 = v56 + 57, v58 = v57 + 58, v59 = v58 + 59, v60 = v59 + 60, v61 = v60 + 61,
             v62 = v61 + 62, v63 = v62 + 63, v64 = v63 + 64, v65 = v64 + 65, v66 = v65 + 66, v67 = v66 + 67,
             v68 = v67 + 68, v69 = v68 + 69, v70 = v69 + 70, v71 = v70 + 71, v72 = v71 + 72, v73 = v72 + 73,
             v74 = v73 + 74, v75 = v74 + 75, v76 = v75 + 76, v77 = v76 + 77, v78 = v77 + 78, v79 = v78 + 79,
             v80 = v79 + 80, v81 = v80 + 81, v82 = v81 + 82, v83 = v82 + 83, v84 = v83 + 84, v85 = v84 + 85,
             v86 = v85 + 86, v87 = v86 + 87, v88 = v87 + 88, v89 = v88 + 89, v90 = v89 + 90, v91 = v90 + 91,
             v92 = v91 + 92, v93 = v92 + 93, v94 = v93 + 94, v95 = v94 + 95, v96 = v95 + 96, v97 = v96 + 97,
             v98 = v97 + 98, v99 = v98 + 99, v100 = v99 + 100, v101 = v100 + 101, v102 = v101 + 102,
             v103 = v102 + 103, v104 = v103 + 104, v105 = v104 + 105, v106 = v105 + 106, v107 = v106 + 107,
             v108 = v107 + 108, v109 = v108 + 109, v110 = v109 + 110, v111 = v110 + 111, v112 = v111 + 112,
             v113 = v112 + 113, v114 = v113 + 114, v115 = v114 + 115, v116 = v115 + 116, v117 = v116 + 117,
             v118 = v117 + 118, v119 = v118 + 119, v120 = v119 + 120, v121 = v120 + 121, v122 = v121 + 122,
             v123 = v122 + 123, v124 = v123 + 124, v125 = v124 + 125, v126 = v125 + 126, v127 = v126 + 127,
             v128 = v127 + 128, v129 = v128 + 129;
        int high = (int) v129;
        float f = high;
        double d = v128;
        int[] alias = a;
        high++;
        high -= 30000;
        high *= 100003;
        f *= 0.75f;
        out[6 * gid] = small;
        out[6 * gid + 1] = high;
        out[6 * gid + 2] = (long) f;
        out[6 * gid + 3] = (long) d;
        out[6 * gid + 4] = v64 ^ v127;
        out[6 * gid + 5] = alias[gid];
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {
                startingWith(ints(RANGE, 1), Integer.MAX_VALUE, Integer.MIN_VALUE), new long[6 * RANGE]};
    }
}
