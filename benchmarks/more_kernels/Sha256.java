import java.util.Random;
import java.util.stream.IntStream;

/** SHA-256 of many messages, each already padded to a few blocks of 16 words. size = messages. */
public class Sha256 {
    public static final int CPU_SIZE = 1 << 18;
    public static final int GPU_SIZE = 1 << 22;

    /** The first 32 bits after the point in the square roots of the first 8 primes. */
    static final int[] INITIAL = {
        0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
    };

    /** The same for the cube roots of the first 64 primes. */
    static final int[] K = {
        0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
        0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
        0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
        0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
        0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
        0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
        0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
        0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
    };

    public static void run(int[] messages, int[] digests, int blocks, int gid) {
        int[] hash = new int[8];
        System.arraycopy(INITIAL, 0, hash, 0, 8);
        int[] w = new int[64];
        for (int block = 0; block < blocks; block++) {
            int offset = (gid * blocks + block) * 16;
            for (int t = 0; t < 16; t++) {
                w[t] = messages[offset + t];
            }
            for (int t = 16; t < 64; t++) {
                int s0 = Integer.rotateRight(w[t - 15], 7) ^ Integer.rotateRight(w[t - 15], 18) ^ (w[t - 15] >>> 3);
                int s1 = Integer.rotateRight(w[t - 2], 17) ^ Integer.rotateRight(w[t - 2], 19) ^ (w[t - 2] >>> 10);
                w[t] = w[t - 16] + s0 + w[t - 7] + s1;
            }
            compress(hash, w);
        }
        for (int i = 0; i < 8; i++) {
            digests[gid * 8 + i] = hash[i];
        }
    }

    static void compress(int[] hash, int[] w) {
        int a = hash[0], b = hash[1], c = hash[2], d = hash[3];
        int e = hash[4], f = hash[5], g = hash[6], h = hash[7];
        for (int t = 0; t < 64; t++) {
            int sum1 = Integer.rotateRight(e, 6) ^ Integer.rotateRight(e, 11) ^ Integer.rotateRight(e, 25);
            int sum0 = Integer.rotateRight(a, 2) ^ Integer.rotateRight(a, 13) ^ Integer.rotateRight(a, 22);
            int first = h + sum1 + ((e & f) ^ (~e & g)) + K[t] + w[t];
            int second = sum0 + ((a & b) ^ (a & c) ^ (b & c));
            h = g;
            g = f;
            f = e;
            e = d + first;
            d = c;
            c = b;
            b = a;
            a = first + second;
        }
        hash[0] += a;
        hash[1] += b;
        hash[2] += c;
        hash[3] += d;
        hash[4] += e;
        hash[5] += f;
        hash[6] += g;
        hash[7] += h;
    }

    public static int range(int size) {
        return size;
    }

    public static Object[] args(int size) {
        int blocks = 2, words = 16 * blocks;
        Random random = new Random(14);
        int[] messages = new int[size * words];
        for (int start = 0; start < messages.length; start += words) {
            for (int i = 0; i < words - 3; i++) {
                messages[start + i] = random.nextInt();
            }
            // The padding: a one bit, zeros, and the length in bits.
            messages[start + words - 3] = 0x80000000;
            messages[start + words - 1] = 32 * (words - 3);
        }
        return new Object[] {messages, new int[size * 8], blocks};
    }

    public static void parallel(Object[] a, int n) {
        int[] messages = (int[]) a[0], digests = (int[]) a[1];
        int blocks = (Integer) a[2];
        IntStream.range(0, n).parallel().forEach(gid -> run(messages, digests, blocks, gid));
    }
}
