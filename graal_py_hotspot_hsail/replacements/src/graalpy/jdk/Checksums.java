// The checksums that the JDK takes from zlib (RFC 1950 and RFC 1952).
package graalpy.jdk;

final class Target_java_util_zip_CRC32 {
    private static final int REFLECTED_POLYNOMIAL = 0xedb88320;

    static {}

    static int update(int crc, int b) {
        int rest = ~crc ^ b & 0xff;
        for (int bit = 0; bit < 8; bit++) {
            rest = rest >>> 1 ^ REFLECTED_POLYNOMIAL & -(rest & 1);
        }
        return ~rest;
    }

    static int updateBytes0(int crc, byte[] bytes, int from, int count) {
        for (int index = from; index < from + count; index++) {
            crc = update(crc, bytes[index]);
        }
        return crc;
    }
}

final class Target_java_util_zip_Adler32 {
    private static final int MODULUS = 65521;

    static {}

    static int update(int sums, int b) {
        int low = ((sums & 0xffff) + (b & 0xff)) % MODULUS;
        return ((sums >>> 16) + low) % MODULUS << 16 | low;
    }

    static int updateBytes(int sums, byte[] bytes, int from, int count) {
        for (int index = from; index < from + count; index++) {
            sums = update(sums, bytes[index]);
        }
        return sums;
    }
}
