// This folder's kernels in plain CUDA, and their inputs. Included by ../baseline.cu.

// ---- Kernels

__global__ void sobel(int range, const uint8_t* __restrict__ source, uint8_t* __restrict__ target, int width,
                      int height) {
    int gid = workItem();
    if (gid >= range) return;
    int x = gid % width, y = gid / width;
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
        target[gid] = 0;
        return;
    }
    auto at = [&](int dx, int dy) -> int { return source[(y + dy) * width + x + dx]; };
    int across = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
    int down = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
    target[gid] = min((int)sqrt((double)(across * across + down * down)), 255);
}

__global__ void median(int range, const int* __restrict__ source, int* __restrict__ target, int width, int height) {
    int gid = workItem();
    if (gid >= range) return;
    int x = gid % width, y = gid / width;
    int window[9], count = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            window[count++] = source[clampTo(y + dy, height - 1) * width + clampTo(x + dx, width - 1)];
    for (int i = 1; i < 9; i++) {
        int value = window[i], j = i - 1;
        for (; j >= 0 && window[j] > value; j--) window[j + 1] = window[j];
        window[j + 1] = value;
    }
    target[gid] = window[4];
}

__global__ void kMeans(int range, const float* __restrict__ points, const float* __restrict__ centroids,
                       int* __restrict__ labels, int dimensions, int k) {
    int gid = workItem();
    if (gid >= range) return;
    int nearest = 0;
    float least = FLT_MAX;
    for (int cluster = 0; cluster < k; cluster++) {
        float distance = 0;
        for (int d = 0; d < dimensions; d++) {
            float difference = points[gid * dimensions + d] - centroids[cluster * dimensions + d];
            distance += difference * difference;
        }
        if (distance < least) least = distance, nearest = cluster;
    }
    labels[gid] = nearest;
}

__constant__ uint32_t SHA_INITIAL[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};

__constant__ uint32_t SHA_K[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

__device__ uint32_t rotateRight(uint32_t x, int count) { return x >> count | x << (32 - count); }

__device__ void compress(uint32_t* hash, const uint32_t* w) {
    uint32_t a = hash[0], b = hash[1], c = hash[2], d = hash[3], e = hash[4], f = hash[5], g = hash[6], h = hash[7];
    for (int t = 0; t < 64; t++) {
        uint32_t sum1 = rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25);
        uint32_t sum0 = rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22);
        uint32_t first = h + sum1 + ((e & f) ^ (~e & g)) + SHA_K[t] + w[t];
        uint32_t second = sum0 + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + first;
        d = c, c = b, b = a, a = first + second;
    }
    hash[0] += a, hash[1] += b, hash[2] += c, hash[3] += d;
    hash[4] += e, hash[5] += f, hash[6] += g, hash[7] += h;
}

__global__ void sha256(int range, const uint32_t* __restrict__ messages, uint32_t* __restrict__ digests, int blocks) {
    int gid = workItem();
    if (gid >= range) return;
    uint32_t hash[8], w[64];
    for (int i = 0; i < 8; i++) hash[i] = SHA_INITIAL[i];
    for (int block = 0; block < blocks; block++) {
        int offset = (gid * blocks + block) * 16;
        for (int t = 0; t < 16; t++) w[t] = messages[offset + t];
        for (int t = 16; t < 64; t++) {
            uint32_t s0 = rotateRight(w[t - 15], 7) ^ rotateRight(w[t - 15], 18) ^ (w[t - 15] >> 3);
            uint32_t s1 = rotateRight(w[t - 2], 17) ^ rotateRight(w[t - 2], 19) ^ (w[t - 2] >> 10);
            w[t] = w[t - 16] + s0 + w[t - 7] + s1;
        }
        compress(hash, w);
    }
    for (int i = 0; i < 8; i++) digests[gid * 8 + i] = hash[i];
}

// Not __constant__: that memory serves one address at a time, and each thread wants another.
__device__ uint32_t crcTable[256];

__global__ void crc32(int range, const uint8_t* __restrict__ data, uint32_t* __restrict__ checksums, int sliceLength) {
    int gid = workItem();
    if (gid >= range) return;
    int start = gid * sliceLength;
    uint32_t crc = ~0u;
    for (int i = start; i < start + sliceLength; i++) crc = crcTable[(crc ^ data[i]) & 0xff] ^ (crc >> 8);
    checksums[gid] = ~crc;
}

struct Complex {
    double re, im;
    __device__ Complex operator+(Complex z) const { return {re + z.re, im + z.im}; }
    __device__ Complex operator*(Complex z) const { return {re * z.re - im * z.im, re * z.im + im * z.re}; }
    __device__ double norm() const { return re * re + im * im; }
};

__global__ void julia(int range, int* __restrict__ counts, int width, double re, double im, int limit) {
    int gid = workItem();
    if (gid >= range) return;
    Complex c{re, im}, z{3.0 * (gid % width) / width - 1.5, 3.0 * (gid / width) / width - 1.5};
    int count = 0;
    for (; count < limit && z.norm() <= 4.0; count++) z = z * z + c;
    counts[gid] = count;
}

__global__ void life(int range, const int* __restrict__ board, int* __restrict__ next, int width, int height) {
    int gid = workItem();
    if (gid >= range) return;
    int x = gid % width, y = gid / width, neighbours = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx != 0 || dy != 0) neighbours += board[(y + dy + height) % height * width + (x + dx + width) % width];
    next[gid] = neighbours == 3 || (neighbours == 2 && board[gid] == 1);
}

__global__ void sparseMatVec(int range, const int* __restrict__ rowStarts, const int* __restrict__ columns,
                             const float* __restrict__ values, const float* __restrict__ x, float* __restrict__ y) {
    int gid = workItem();
    if (gid >= range) return;
    float sum = 0;
    for (int i = rowStarts[gid]; i < rowStarts[gid + 1]; i++) sum += values[i] * x[columns[i]];
    y[gid] = sum;
}

// ---- Inputs

void setUpSobel(Problem& p, int size) {
    Random random(11);
    std::vector<uint8_t> source(size * size);
    for (uint8_t& pixel : source) pixel = 64 + random.nextInt(128);
    uint8_t *dSource = p.array(source), *target = p.zeros<uint8_t>(size * size);
    int width = p.scalar(size), height = p.scalar(size);
    p.bind(size * size, sobel, dSource, target, width, height);
}

void setUpMedian(Problem& p, int size) {
    Random random(12);
    std::vector<int> source(size * size);
    for (int& pixel : source) pixel = random.nextInt(256);
    int *dSource = p.array(source), *target = p.zeros<int>(size * size);
    int width = p.scalar(size), height = p.scalar(size);
    p.bind(size * size, median, dSource, target, width, height);
}

void setUpKMeans(Problem& p, int size) {
    const int dimensions = 12, k = 40;
    Random random(13);
    std::vector<float> points(size * dimensions), centroids(k * dimensions);
    for (float& value : points) value = random.nextFloat();
    for (float& value : centroids) value = random.nextFloat();
    float *dPoints = p.array(points), *dCentroids = p.array(centroids);
    int* labels = p.zeros<int>(size);
    p.scalar(dimensions), p.scalar(k);
    p.bind(size, kMeans, dPoints, dCentroids, labels, dimensions, k);
}

void setUpSha256(Problem& p, int size) {
    const int blocks = 2, words = 16 * blocks;
    Random random(14);
    std::vector<uint32_t> messages(size * words);
    for (size_t start = 0; start < messages.size(); start += words) {
        for (int i = 0; i < words - 3; i++) messages[start + i] = random.next(32);
        messages[start + words - 3] = 0x80000000;
        messages[start + words - 1] = 32 * (words - 3);
    }
    uint32_t *dMessages = p.array(messages), *digests = p.zeros<uint32_t>(size * 8);
    p.bind(size, sha256, dMessages, digests, p.scalar(blocks));
}

void setUpCrc32(Problem& p, int size) {
    uint32_t table[256];
    for (int i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++) table[i] = (table[i] & 1 ? 0xedb88320 : 0) ^ (table[i] >> 1);
    }
    CHECK(cudaMemcpyToSymbol(crcTable, table, sizeof table));
    const int sliceLength = 600;
    Random random(15);
    std::vector<uint8_t> data(size * sliceLength);
    for (uint8_t& value : data) value = random.nextInt(256);
    uint8_t* dData = p.array(data);
    uint32_t* checksums = p.zeros<uint32_t>(size);
    p.bind(size, crc32, dData, checksums, p.scalar(sliceLength));
}

void setUpJulia(Problem& p, int size) {
    int *counts = p.zeros<int>(size * size), width = p.scalar(size);
    double re = p.scalar(-0.8), im = p.scalar(0.156);
    p.bind(size * size, julia, counts, width, re, im, p.scalar(300));
}

void setUpLife(Problem& p, int size) {
    Random random(17);
    std::vector<int> board(size * size);
    for (int& cell : board) cell = random.nextFloat() < 0.3f;
    int *dBoard = p.array(board), *next = p.zeros<int>(size * size);
    int width = p.scalar(size), height = p.scalar(size);
    p.bind(size * size, life, dBoard, next, width, height);
}

void setUpSparseMatVec(Problem& p, int size) {
    Random random(18);
    std::vector<int> rowStarts(size + 1);
    std::vector<float> x(size);
    for (int row = 0; row < size; row++) {
        rowStarts[row + 1] = rowStarts[row] + 1 + random.nextInt(32);
        x[row] = random.nextFloat();
    }
    std::vector<int> columns(rowStarts[size]);
    std::vector<float> values(rowStarts[size]);
    for (int row = 0; row < size; row++) {
        for (int i = rowStarts[row], column = row; i < rowStarts[row + 1]; i++) {
            columns[i] = column % size;
            values[i] = random.nextFloat() - 0.5f;
            column += 1 + random.nextInt(1024);
        }
    }
    int *dRowStarts = p.array(rowStarts), *dColumns = p.array(columns);
    float *dValues = p.array(values), *dx = p.array(x), *y = p.zeros<float>(size);
    p.bind(size, sparseMatVec, dRowStarts, dColumns, dValues, dx, y);
}
