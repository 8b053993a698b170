// Reads and writes the pixels of the commonest images, for which the JDK makes an array each time.
package graalpy.jdk;

import graalpy.api.Unchecked;
import java.awt.image.BufferedImage;

/**
 * Serves the types with eight bits of sRGB for each colour, and no premultiplied alpha. An image's
 * constructor has checked that its raster and colour model suit its type.
 */
final class Images {
    private static final int OPAQUE = 0xff000000;
    private static final int INTS =
            1 << BufferedImage.TYPE_INT_RGB | 1 << BufferedImage.TYPE_INT_ARGB | 1 << BufferedImage.TYPE_INT_BGR;
    private static final int BYTES = 1 << BufferedImage.TYPE_3BYTE_BGR | 1 << BufferedImage.TYPE_4BYTE_ABGR;

    private Images() {}

    /** Tells whether the next two methods can reach a pixel. `coerceData` premultiplies, yet keeps the type. */
    @Unchecked
    static boolean isPlain(Target_java_awt_image_BufferedImage image, int x, int y) {
        Target_java_awt_image_Raster raster = image.raster;
        boolean isInside = x >= raster.minX & x < raster.minX + raster.width
                & y >= raster.minY & y < raster.minY + raster.height;
        return isInside & ((INTS | BYTES) >> image.imageType & 1) != 0 & !image.colorModel.isAlphaPremultiplied;
    }

    @Unchecked
    static int getRGB(Target_java_awt_image_BufferedImage image, int x, int y) {
        int type = image.imageType;
        if ((INTS >> type & 1) != 0) {
            var raster = (Target_sun_awt_image_IntegerComponentRaster) image.raster;
            int pixel = raster.data[indexOf(raster, x, y)];
            pixel = type == BufferedImage.TYPE_INT_BGR ? Integer.reverseBytes(pixel) >>> 8 : pixel;
            return type == BufferedImage.TYPE_INT_ARGB ? pixel : pixel | OPAQUE;
        }
        var raster = (Target_sun_awt_image_ByteComponentRaster) image.raster;
        byte[] data = raster.data;
        int[] bands = raster.dataOffsets;
        int at = indexOf(raster, x, y);
        int alpha = type == BufferedImage.TYPE_4BYTE_ABGR ? data[at + bands[3]] << 24 : OPAQUE;
        return alpha | (data[at + bands[0]] & 0xff) << 16 | (data[at + bands[1]] & 0xff) << 8 | data[at + bands[2]] & 0xff;
    }

    @Unchecked
    static void setRGB(Target_java_awt_image_BufferedImage image, int x, int y, int rgb) {
        int type = image.imageType;
        if ((INTS >> type & 1) != 0) {
            var raster = (Target_sun_awt_image_IntegerComponentRaster) image.raster;
            int pixel = type == BufferedImage.TYPE_INT_BGR ? Integer.reverseBytes(rgb) >>> 8 : rgb;
            raster.data[indexOf(raster, x, y)] = type == BufferedImage.TYPE_INT_ARGB ? pixel : pixel & ~OPAQUE;
        } else {
            var raster = (Target_sun_awt_image_ByteComponentRaster) image.raster;
            byte[] data = raster.data;
            int[] bands = raster.dataOffsets;
            int at = indexOf(raster, x, y);
            data[at + bands[0]] = (byte) (rgb >> 16);
            data[at + bands[1]] = (byte) (rgb >> 8);
            data[at + bands[2]] = (byte) rgb;
            if (type == BufferedImage.TYPE_4BYTE_ABGR) {
                data[at + bands[3]] = (byte) (rgb >> 24);
            }
        }
        ((Target_sun_awt_image_SunWritableRaster) image.raster).theTrackable.markDirty();
    }

    /** Tells whether no cache of an image needs to hear of a write. Telling one is a store of a reference. */
    @Unchecked
    static boolean isDirty(Target_sun_java2d_StateTrackableDelegate state) {
        return state.theTracker == null;
    }

    @Unchecked
    private static int indexOf(Target_sun_awt_image_IntegerComponentRaster raster, int x, int y) {
        return (y - raster.minY) * raster.scanlineStride + x - raster.minX + raster.dataOffsets[0];
    }

    @Unchecked
    private static int indexOf(Target_sun_awt_image_ByteComponentRaster raster, int x, int y) {
        return (y - raster.minY) * raster.scanlineStride + (x - raster.minX) * raster.pixelStride;
    }
}

// The rest only declare the JDK's own members.

final class Target_java_awt_image_BufferedImage {
    int imageType;
    Target_java_awt_image_ColorModel colorModel;
    Target_java_awt_image_WritableRaster raster;
}

final class Target_java_awt_image_ColorModel {
    boolean isAlphaPremultiplied;
}

class Target_java_awt_image_Raster {
    int minX;
    int minY;
    int width;
    int height;
}

class Target_java_awt_image_WritableRaster extends Target_java_awt_image_Raster {}

class Target_sun_awt_image_SunWritableRaster extends Target_java_awt_image_WritableRaster {
    Target_sun_java2d_StateTrackableDelegate theTrackable;
}

final class Target_sun_awt_image_IntegerComponentRaster extends Target_sun_awt_image_SunWritableRaster {
    int[] data;
    int[] dataOffsets;
    int scanlineStride;
}

final class Target_sun_awt_image_ByteComponentRaster extends Target_sun_awt_image_SunWritableRaster {
    byte[] data;
    int[] dataOffsets;
    int scanlineStride;
    int pixelStride;
}

final class Target_sun_java2d_StateTrackableDelegate {
    Target_sun_java2d_StateTracker theTracker;

    native void markDirty();
}

interface Target_sun_java2d_StateTracker {}
