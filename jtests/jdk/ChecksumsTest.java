// The checksums of java.util.zip, Base64 and HexFormat, over UTF-8.
package jtests.jdk;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import jtests.support.ArgumentsTester;

public class ChecksumsTest extends ArgumentsTester {
    private static final int RANGE = 12;

    public static void run(long[] out, int gid) {
        byte[] bytes = ("na\u00efve \u20ac" + gid).repeat(1 + gid).getBytes(StandardCharsets.UTF_8);
        CRC32 crc = new CRC32();
        crc.update(bytes);
        crc.update(gid);
        out[5 * gid] = crc.getValue();
        Adler32 adler = new Adler32();
        adler.update(bytes, 1, bytes.length - 1);
        adler.update(gid);
        out[5 * gid + 1] = adler.getValue();
        String encoded = Base64.getEncoder().encodeToString(bytes);
        out[5 * gid + 2] = encoded.hashCode();
        out[5 * gid + 3] = new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8).hashCode();
        out[5 * gid + 4] = HexFormat.of().formatHex(bytes).hashCode();
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[5 * RANGE]});
    }
}
