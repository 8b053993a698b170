import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.WritableRaster;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Streams over the pixels of images. Each argument names a method to run. */
public class Pictures {
    static final int SIZE = 16;

    static BufferedImage noise(int type) {
        BufferedImage image = new BufferedImage(SIZE + 8, SIZE + 3, type);
        DataBuffer data = image.getRaster().getDataBuffer();
        for (int i = 0; i < data.getSize(); i++) data.setElem(i, (i + 1) * 0x9e3779b9 >> i % 3);
        return image;
    }

    static int digest(BufferedImage image) {
        DataBuffer data = image.getRaster().getDataBuffer();
        int digest = 0;
        for (int i = 0; i < data.getSize(); i++) digest = 31 * digest + data.getElem(i);
        return digest;
    }

    /** Reads and paints a part of each image, which shares the whole one's data. */
    static void repaint(BufferedImage... wholes) {
        BufferedImage[] parts = new BufferedImage[wholes.length];
        for (int i = 0; i < parts.length; i++) parts[i] = wholes[i].getSubimage(8, 2, SIZE, SIZE);
        int[] seen = new int[parts.length * SIZE * SIZE];
        IntStream.range(0, parts.length * SIZE).parallel().forEach(row -> {
            BufferedImage image = parts[row / SIZE];
            for (int x = 0; x < SIZE; x++) {
                seen[row * SIZE + x] = image.getRGB(x, row % SIZE);
                image.setRGB(x, row % SIZE, (row * SIZE + x) * 0x85ebca6b);
            }
        });
        System.out.println(Arrays.hashCode(seen));
        for (BufferedImage whole : wholes) System.out.println(whole.getType() + " " + digest(whole));
    }

    /** All the standard types without a palette, and one that was premultiplied later. */
    static void direct() {
        BufferedImage[] images = new BufferedImage[BufferedImage.TYPE_BYTE_BINARY];
        for (int type = 1; type < images.length; type++) images[type] = noise(type);
        images[0] = noise(BufferedImage.TYPE_INT_ARGB);
        images[0].coerceData(true);
        repaint(images);
    }

    static void common() {
        repaint(noise(BufferedImage.TYPE_INT_RGB), noise(BufferedImage.TYPE_INT_ARGB_PRE));
    }

    static void palettes() {
        repaint(noise(BufferedImage.TYPE_BYTE_BINARY), noise(BufferedImage.TYPE_BYTE_INDEXED));
    }

    static void rasters() {
        WritableRaster in = noise(BufferedImage.TYPE_3BYTE_BGR).getRaster();
        BufferedImage result = new BufferedImage(SIZE, SIZE, BufferedImage.TYPE_INT_RGB);
        WritableRaster out = result.getRaster();
        IntStream.range(0, SIZE * SIZE).parallel().forEach(i -> {
            int x = i % SIZE, y = i / SIZE;
            int[] pixel = in.getPixel(x, y, new int[3]);
            out.setPixel(x, y, pixel);
            try {
                out.setSample(x, y, 1, in.getSample(x + 10, y, 0));
            } catch (ArrayIndexOutOfBoundsException e) {
                out.setSample(x, y, 2, 7);
            }
        });
        System.out.println(digest(result));
    }

    public static void main(String[] args) throws Exception {
        for (String name : args) Pictures.class.getDeclaredMethod(name).invoke(null);
    }
}
