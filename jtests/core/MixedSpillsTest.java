// 200 values of mixed 32- and 64-bit types stay live around a loop, forcing spill slots of both sizes.
package jtests.core;

import static jtests.support.Inputs.intsIn;

import jtests.support.ArgumentsTester;

public class MixedSpillsTest extends ArgumentsTester {
    public static final int RANGE = 67;

    public static void run(int[] in, long[] out, int gid) {
        int i0 = in[gid + 0], i1 = in[gid + 1], i2 = in[gid + 2], i3 = in[gid + 3], i4 = in[gid + 4],
            i5 = in[gid + 5], i6 = in[gid + 6], i7 = in[gid + 7], i8 = in[gid + 8], i9 = in[gid + 9],
            i10 = in[gid + 10], i11 = in[gid + 11], i12 = in[gid + 12], i13 = in[gid + 13],
            i14 = in[gid + 14], i15 = in[gid + 15], i16 = in[gid + 16], i17 = in[gid + 17],
            i18 = in[gid + 18], i19 = in[gid + 19], i20 = in[gid + 20], i21 = in[gid + 21],
            i22 = in[gid + 22], i23 = in[gid + 23], i24 = in[gid + 24], i25 = in[gid + 25],
            i26 = in[gid + 26], i27 = in[gid + 27], i28 = in[gid + 28], i29 = in[gid + 29],
            i30 = in[gid + 30], i31 = in[gid + 31], i32 = in[gid + 32], i33 = in[gid + 33],
            i34 = in[gid + 34], i35 = in[gid + 35], i36 = in[gid + 36], i37 = in[gid + 37],
            i38 = in[gid + 38], i39 = in[gid + 39], i40 = in[gid + 40], i41 = in[gid + 41],
            i42 = in[gid + 42], i43 = in[gid + 43], i44 = in[gid + 44], i45 = in[gid + 45],
            i46 = in[gid + 46], i47 = in[gid + 47], i48 = in[gid + 48], i49 = in[gid + 49];
        long l0 = in[gid + 50], l1 = in[gid + 51], l2 = in[gid + 52], l3 = in[gid + 53], l4 = in[gid + 54],
             l5 = in[gid + 55], l6 = in[gid + 56], l7 = in[gid + 57], l8 = in[gid + 58], l9 = in[gid + 59],
             l10 = in[gid + 60], l11 = in[gid + 61], l12 = in[gid + 62], l13 = in[gid + 63],
             l14 = in[gid + 64], l15 = in[gid + 65], l16 = in[gid + 66], l17 = in[gid + 67],
             l18 = in[gid + 68], l19 = in[gid + 69], l20 = in[gid + 70], l21 = in[gid + 71],
             l22 = in[gid + 72], l23 = in[gid + 73], l24 = in[gid + 74], l25 = in[gid + 75],
             l26 = in[gid + 76], l27 = in[gid + 77], l28 = in[gid + 78], l29 = in[gid + 79],
             l30 = in[gid + 80], l31 = in[gid + 81], l32 = in[gid + 82], l33 = in[gid + 83],
             l34 = in[gid + 84], l35 = in[gid + 85], l36 = in[gid + 86], l37 = in[gid + 87],
             l38 = in[gid + 88], l39 = in[gid + 89], l40 = in[gid + 90], l41 = in[gid + 91],
             l42 = in[gid + 92], l43 = in[gid + 93], l44 = in[gid + 94], l45 = in[gid + 95],
             l46 = in[gid + 96], l47 = in[gid + 97], l48 = in[gid + 98], l49 = in[gid + 99];
        float f0 = in[gid + 100], f1 = in[gid + 101], f2 = in[gid + 102], f3 = in[gid + 103],
              f4 = in[gid + 104], f5 = in[gid + 105], f6 = in[gid + 106], f7 = in[gid + 107],
              f8 = in[gid + 108], f9 = in[gid + 109], f10 = in[gid + 110], f11 = in[gid + 111],
              f12 = in[gid + 112], f13 = in[gid + 113], f14 = in[gid + 114], f15 = in[gid + 115],
              f16 = in[gid + 116], f17 = in[gid + 117], f18 = in[gid + 118], f19 = in[gid + 119],
              f20 = in[gid + 120], f21 = in[gid + 121], f22 = in[gid + 122], f23 = in[gid + 123],
              f24 = in[gid + 124], f25 = in[gid + 125], f26 = in[gid + 126], f27 = in[gid + 127],
              f28 = in[gid + 128], f29 = in[gid + 129], f30 = in[gid + 130], f31 = in[gid + 131],
              f32 = in[gid + 132], f33 = in[gid + 133], f34 = in[gid + 134], f35 = in[gid + 135],
              f36 = in[gid + 136], f37 = in[gid + 137], f38 = in[gid + 138], f39 = in[gid + 139],
              f40 = in[gid + 140], f41 = in[gid + 141], f42 = in[gid + 142], f43 = in[gid + 143],
              f44 = in[gid + 144], f45 = in[gid + 145], f46 = in[gid + 146], f47 = in[gid + 147],
              f48 = in[gid + 148], f49 = in[gid + 149];
        double d0 = in[gid + 150], d1 = in[gid + 151], d2 = in[gid + 152], d3 = in[gid + 153],
               d4 = in[gid + 154], d5 = in[gid + 155], d6 = in[gid + 156], d7 = in[gid + 157],
               d8 = in[gid + 158], d9 = in[gid + 159], d10 = in[gid + 160], d11 = in[gid + 161],
               d12 = in[gid + 162], d13 = in[gid + 163], d14 = in[gid + 164], d15 = in[gid + 165],
               d16 = in[gid + 166], d17 = in[gid + 167], d18 = in[gid + 168], d19 = in[gid + 169],
               d20 = in[gid + 170], d21 = in[gid + 171], d22 = in[gid + 172], d23 = in[gid + 173],
               d24 = in[gid + 174], d25 = in[gid + 175], d26 = in[gid + 176], d27 = in[gid + 177],
               d28 = in[gid + 178], d29 = in[gid + 179], d30 = in[gid + 180], d31 = in[gid + 181],
               d32 = in[gid + 182], d33 = in[gid + 183], d34 = in[gid + 184], d35 = in[gid + 185],
               d36 = in[gid + 186], d37 = in[gid + 187], d38 = in[gid + 188], d39 = in[gid + 189],
               d40 = in[gid + 190], d41 = in[gid + 191], d42 = in[gid + 192], d43 = in[gid + 193],
               d44 = in[gid + 194], d45 = in[gid + 195], d46 = in[gid + 196], d47 = in[gid + 197],
               d48 = in[gid + 198], d49 = in[gid + 199];
        for (int round = 0; round <= gid % 3; round++) {
            i0 += (int) l1;
            l0 = l0 * 1000003 + i7;
            f0 -= f3 * 0.5f;
            d0 += d11 * f0;
            i1 += (int) l2;
            l1 = l1 * 1000003 + i8;
            f1 -= f4 * 0.5f;
            d1 += d12 * f1;
            i2 += (int) l3;
            l2 = l2 * 1000003 + i9;
            f2 -= f5 * 0.5f;
            d2 += d13 * f2;
            i3 += (int) l4;
            l3 = l3 * 1000003 + i10;
            f3 -= f6 * 0.5f;
            d3 += d14 * f3;
            i4 += (int) l5;
            l4 = l4 * 1000003 + i11;
            f4 -= f7 * 0.5f;
            d4 += d15 * f4;
            i5 += (int) l6;
            l5 = l5 * 1000003 + i12;
            f5 -= f8 * 0.5f;
            d5 += d16 * f5;
            i6 += (int) l7;
            l6 = l6 * 1000003 + i13;
            f6 -= f9 * 0.5f;
            d6 += d17 * f6;
            i7 += (int) l8;
            l7 = l7 * 1000003 + i14;
            f7 -= f10 * 0.5f;
            d7 += d18 * f7;
            i8 += (int) l9;
            l8 = l8 * 1000003 + i15;
            f8 -= f11 * 0.5f;
            d8 += d19 * f8;
            i9 += (int) l10;
            l9 = l9 * 1000003 + i16;
            f9 -= f12 * 0.5f;
            d9 += d20 * f9;
            i10 += (int) l11;
            l10 = l10 * 1000003 + i17;
            f10 -= f13 * 0.5f;
            d10 += d21 * f10;
            i11 += (int) l12;
            l11 = l11 * 1000003 + i18;
            f11 -= f14 * 0.5f;
            d11 += d22 * f11;
            i12 += (int) l13;
            l12 = l12 * 1000003 + i19;
            f12 -= f15 * 0.5f;
            d12 += d23 * f12;
            i13 += (int) l14;
            l13 = l13 * 1000003 + i20;
            f13 -= f16 * 0.5f;
            d13 += d24 * f13;
            i14 += (int) l15;
            l14 = l14 * 1000003 + i21;
            f14 -= f17 * 0.5f;
            d14 += d25 * f14;
            i15 += (int) l16;
            l15 = l15 * 1000003 + i22;
            f15 -= f18 * 0.5f;
            d15 += d26 * f15;
            i16 += (int) l17;
            l16 = l16 * 1000003 + i23;
            f16 -= f19 * 0.5f;
            d16 += d27 * f16;
            i17 += (int) l18;
            l17 = l17 * 1000003 + i24;
            f17 -= f20 * 0.5f;
            d17 += d28 * f17;
            i18 += (int) l19;
            l18 = l18 * 1000003 + i25;
            f18 -= f21 * 0.5f;
            d18 += d29 * f18;
            i19 += (int) l20;
            l19 = l19 * 1000003 + i26;
            f19 -= f22 * 0.5f;
            d19 += d30 * f19;
            i20 += (int) l21;
            l20 = l20 * 1000003 + i27;
            f20 -= f23 * 0.5f;
            d20 += d31 * f20;
            i21 += (int) l22;
            l21 = l21 * 1000003 + i28;
            f21 -= f24 * 0.5f;
            d21 += d32 * f21;
            i22 += (int) l23;
            l22 = l22 * 1000003 + i29;
            f22 -= f25 * 0.5f;
            d22 += d33 * f22;
            i23 += (int) l24;
            l23 = l23 * 1000003 + i30;
            f23 -= f26 * 0.5f;
            d23 += d34 * f23;
            i24 += (int) l25;
            l24 = l24 * 1000003 + i31;
            f24 -= f27 * 0.5f;
            d24 += d35 * f24;
            i25 += (int) l26;
            l25 = l25 * 1000003 + i32;
            f25 -= f28 * 0.5f;
            d25 += d36 * f25;
            i26 += (int) l27;
            l26 = l26 * 1000003 + i33;
            f26 -= f29 * 0.5f;
            d26 += d37 * f26;
            i27 += (int) l28;
            l27 = l27 * 1000003 + i34;
            f27 -= f30 * 0.5f;
            d27 += d38 * f27;
            i28 += (int) l29;
            l28 = l28 * 1000003 + i35;
            f28 -= f31 * 0.5f;
            d28 += d39 * f28;
            i29 += (int) l30;
            l29 = l29 * 1000003 + i36;
            f29 -= f32 * 0.5f;
            d29 += d40 * f29;
            i30 += (int) l31;
            l30 = l30 * 1000003 + i37;
            f30 -= f33 * 0.5f;
            d30 += d41 * f30;
            i31 += (int) l32;
            l31 = l31 * 1000003 + i38;
            f31 -= f34 * 0.5f;
            d31 += d42 * f31;
            i32 += (int) l33;
            l32 = l32 * 1000003 + i39;
            f32 -= f35 * 0.5f;
            d32 += d43 * f32;
            i33 += (int) l34;
            l33 = l33 * 1000003 + i40;
            f33 -= f36 * 0.5f;
            d33 += d44 * f33;
            i34 += (int) l35;
            l34 = l34 * 1000003 + i41;
            f34 -= f37 * 0.5f;
            d34 += d45 * f34;
            i35 += (int) l36;
            l35 = l35 * 1000003 + i42;
            f35 -= f38 * 0.5f;
            d35 += d46 * f35;
            i36 += (int) l37;
            l36 = l36 * 1000003 + i43;
            f36 -= f39 * 0.5f;
            d36 += d47 * f36;
            i37 += (int) l38;
            l37 = l37 * 1000003 + i44;
            f37 -= f40 * 0.5f;
            d37 += d48 * f37;
            i38 += (int) l39;
            l38 = l38 * 1000003 + i45;
            f38 -= f41 * 0.5f;
            d38 += d49 * f38;
            i39 += (int) l40;
            l39 = l39 * 1000003 + i46;
            f39 -= f42 * 0.5f;
            d39 += d0 * f39;
            i40 += (int) l41;
            l40 = l40 * 1000003 + i47;
            f40 -= f43 * 0.5f;
            d40 += d1 * f40;
            i41 += (int) l42;
            l41 = l41 * 1000003 + i48;
            f41 -= f44 * 0.5f;
            d41 += d2 * f41;
            i42 += (int) l43;
            l42 = l42 * 1000003 + i49;
            f42 -= f45 * 0.5f;
            d42 += d3 * f42;
            i43 += (int) l44;
            l43 = l43 * 1000003 + i0;
            f43 -= f46 * 0.5f;
            d43 += d4 * f43;
            i44 += (int) l45;
            l44 = l44 * 1000003 + i1;
            f44 -= f47 * 0.5f;
            d44 += d5 * f44;
            i45 += (int) l46;
            l45 = l45 * 1000003 + i2;
            f45 -= f48 * 0.5f;
            d45 += d6 * f45;
            i46 += (int) l47;
            l46 = l46 * 1000003 + i3;
            f46 -= f49 * 0.5f;
            d46 += d7 * f46;
            i47 += (int) l48;
            l47 = l47 * 1000003 + i4;
            f47 -= f0 * 0.5f;
            d47 += d8 * f47;
            i48 += (int) l49;
            l48 = l48 * 1000003 + i5;
            f48 -= f1 * 0.5f;
            d48 += d9 * f48;
            i49 += (int) l0;
            l49 = l49 * 1000003 + i6;
            f49 -= f2 * 0.5f;
            d49 += d10 * f49;
        }
        out[4 * gid] = i0 * 1 + i1 * 3 + i2 * 5 + i3 * 7 + i4 * 9 + i5 * 11 + i6 * 13 + i7 * 15 + i8 * 17
                + i9 * 19 + i10 * 21 + i11 * 23 + i12 * 25 + i13 * 27 + i14 * 29 + i15 * 31 + i16 * 33
                + i17 * 35 + i18 * 37 + i19 * 39 + i20 * 41 + i21 * 43 + i22 * 45 + i23 * 47 + i24 * 49
                + i25 * 51 + i26 * 53 + i27 * 55 + i28 * 57 + i29 * 59 + i30 * 61 + i31 * 63 + i32 * 65
                + i33 * 67 + i34 * 69 + i35 * 71 + i36 * 73 + i37 * 75 + i38 * 77 + i39 * 79 + i40 * 81
                + i41 * 83 + i42 * 85 + i43 * 87 + i44 * 89 + i45 * 91 + i46 * 93 + i47 * 95 + i48 * 97
                + i49 * 99;
        out[4 * gid + 1] = l0 ^ l1 ^ l2 ^ l3 ^ l4 ^ l5 ^ l6 ^ l7 ^ l8 ^ l9 ^ l10 ^ l11 ^ l12 ^ l13 ^ l14 ^ l15
                ^ l16 ^ l17 ^ l18 ^ l19 ^ l20 ^ l21 ^ l22 ^ l23 ^ l24 ^ l25 ^ l26 ^ l27 ^ l28 ^ l29 ^ l30
                ^ l31 ^ l32 ^ l33 ^ l34 ^ l35 ^ l36 ^ l37 ^ l38 ^ l39 ^ l40 ^ l41 ^ l42 ^ l43 ^ l44 ^ l45
                ^ l46 ^ l47 ^ l48 ^ l49;
        out[4 * gid + 2] = (long) (1024
                * (f0 + f1 + f2 + f3 + f4 + f5 + f6 + f7 + f8 + f9 + f10 + f11 + f12 + f13 + f14 + f15 + f16
                        + f17 + f18 + f19 + f20 + f21 + f22 + f23 + f24 + f25 + f26 + f27 + f28 + f29 + f30
                        + f31 + f32 + f33 + f34 + f35 + f36 + f37 + f38 + f39 + f40 + f41 + f42 + f43 + f44
                        + f45 + f46 + f47 + f48 + f49));
        out[4 * gid + 3] = (long) (1024
                * (d0 + d1 + d2 + d3 + d4 + d5 + d6 + d7 + d8 + d9 + d10 + d11 + d12 + d13 + d14 + d15 + d16
                        + d17 + d18 + d19 + d20 + d21 + d22 + d23 + d24 + d25 + d26 + d27 + d28 + d29 + d30
                        + d31 + d32 + d33 + d34 + d35 + d36 + d37 + d38 + d39 + d40 + d41 + d42 + d43 + d44
                        + d45 + d46 + d47 + d48 + d49));
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {intsIn(RANGE + 200, -1000, 1000, 1), new long[4 * RANGE]};
    }
}
