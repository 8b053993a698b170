// This folder's kernels in plain CUDA, and their inputs. Included by ../baseline.cu.

// ---- Kernels

__global__ void saxpy(int range, float a, const float* __restrict__ x, float* __restrict__ y) {
    int gid = workItem();
    if (gid < range) y[gid] = a * x[gid] + y[gid];
}

__global__ void nbody(int range, const float* __restrict__ pos, const float* __restrict__ vel,
                      float* __restrict__ newPos, float* __restrict__ newVel, int bodies) {
    const float STEP = 0.01f, SOFTENING = 0.5f, MASS = 3.f;
    int gid = workItem();
    if (gid >= range) return;
    int me = gid * 3;
    float x = pos[me], y = pos[me + 1], z = pos[me + 2];
    float acceleration[3] = {0, 0, 0};
    for (int other = 0; other < bodies * 3; other += 3) {
        float dx = pos[other] - x, dy = pos[other + 1] - y, dz = pos[other + 2] - z;
        float inverse = (float)(1.0 / sqrt((double)(dx * dx + dy * dy + dz * dz + SOFTENING)));
        float pull = MASS * inverse * inverse * inverse;
        acceleration[0] += pull * dx;
        acceleration[1] += pull * dy;
        acceleration[2] += pull * dz;
    }
    for (int axis = 0; axis < 3; axis++) {
        int i = me + axis;
        float change = acceleration[axis] * STEP;
        newPos[i] = pos[i] + (vel[i] + 0.5f * change) * STEP;
        newVel[i] = vel[i] + change;
    }
}

__global__ void mandelbrot(int range, int* __restrict__ counts, int width, float left, float top, float step,
                           int limit) {
    int gid = workItem();
    if (gid >= range) return;
    float cx = left + (gid % width) * step, cy = top + (gid / width) * step;
    float x = 0, y = 0;
    int count = 0;
    while (count < limit && x * x + y * y <= 4.f) {
        float next = x * x - y * y + cx;
        y = 2.f * x * y + cy;
        x = next;
        count++;
    }
    counts[gid] = count;
}

__global__ void matmul(int range, const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
                       int n) {
    int gid = workItem();
    if (gid >= range) return;
    int row = gid / n, column = gid % n;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[gid] = sum;
}

__device__ double normal(double d) {
    double t = 1.0 / (1.0 + 0.2316419 * fabs(d));
    double series = t * (0.319381530 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
    double tail = 0.3989422804014327 * exp(-0.5 * d * d) * series;
    return d > 0 ? 1.0 - tail : tail;
}

__global__ void blackScholes(int range, const double* __restrict__ spot, const double* __restrict__ strike,
                             const double* __restrict__ years, double* __restrict__ call, double* __restrict__ put,
                             double rate, double volatility) {
    int gid = workItem();
    if (gid >= range) return;
    double s = spot[gid], k = strike[gid], t = years[gid];
    double spread = volatility * sqrt(t);
    double d1 = (log(s / k) + (rate + 0.5 * volatility * volatility) * t) / spread;
    double n1 = normal(d1), n2 = normal(d1 - spread);
    double discounted = k * exp(-rate * t);
    call[gid] = s * n1 - discounted * n2;
    put[gid] = discounted * (1.0 - n2) - s * (1.0 - n1);
}

__global__ void convolution(int range, const int* __restrict__ source, int* __restrict__ target,
                            const float* __restrict__ weights, int width, int height) {
    int gid = workItem();
    if (gid >= range) return;
    int x = gid % width, y = gid / width;
    float red = 0, green = 0, blue = 0;
    for (int dy = -2; dy <= 2; dy++) {
        int row = clampTo(y + dy, height - 1);
        for (int dx = -2; dx <= 2; dx++) {
            int pixel = source[row * width + clampTo(x + dx, width - 1)];
            float weight = weights[(dy + 2) * 5 + dx + 2];
            red += weight * ((pixel >> 16) & 0xff);
            green += weight * ((pixel >> 8) & 0xff);
            blue += weight * (pixel & 0xff);
        }
    }
    target[gid] = clampTo((int)red, 255) << 16 | clampTo((int)green, 255) << 8 | clampTo((int)blue, 255);
}

__global__ void monteCarlo(int range, int* __restrict__ hits, int64_t seed, int samples) {
    int gid = workItem();
    if (gid >= range) return;
    uint64_t state = seed + gid * 0x9e3779b97f4a7c15ull;
    state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9ull;
    state = (state ^ (state >> 27)) * 0x94d049bb133111ebull;
    state = (state ^ (state >> 31)) | 1;
    int inside = 0;
    for (int i = 0; i < samples; i++) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        float x = (int)(state >> 40) * 0x1p-24f, y = ((int)state & 0xffffff) * 0x1p-24f;
        if (x * x + y * y <= 1.f) inside++;
    }
    hits[gid] = inside;
}

struct Vec3 {
    float x, y, z;
    __device__ static Vec3 at(const float* p) { return {p[0], p[1], p[2]}; }
    __device__ Vec3 operator+(Vec3 v) const { return {x + v.x, y + v.y, z + v.z}; }
    __device__ Vec3 operator-(Vec3 v) const { return {x - v.x, y - v.y, z - v.z}; }
    __device__ Vec3 operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
    __device__ float dot(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
    __device__ Vec3 unit() const { return *this * (1.f / sqrtf(dot(*this))); }
};

constexpr int STRIDE = 8, BOUNCES = 3;

__device__ float distanceTo(const float* sphere, Vec3 origin, Vec3 direction) {
    Vec3 toCentre = Vec3::at(sphere) - origin;
    float along = toCentre.dot(direction);
    float discriminant = along * along - toCentre.dot(toCentre) + sphere[3] * sphere[3];
    if (discriminant < 0) return INFINITY;
    float t = along - sqrtf(discriminant);
    return t > 0.001f ? t : INFINITY;
}

__device__ bool shadowed(const float* spheres, int length, Vec3 point, Vec3 light) {
    for (int s = 0; s < length; s += STRIDE)
        if (distanceTo(spheres + s, point, light) < INFINITY) return true;
    return false;
}

__device__ int channel(float value) { return min((int)(value * 255), 255); }

__global__ void rayTrace(int range, const float* __restrict__ spheres, int length, int* __restrict__ image, int width) {
    int gid = workItem();
    if (gid >= range) return;
    Vec3 light{0.48f, 0.64f, -0.6f}, origin{0, 0, 0}, colour{0, 0, 0};
    Vec3 direction = Vec3{(gid % width + 0.5f) / width - 0.5f, 0.5f - (gid / width + 0.5f) / width, 1}.unit();
    float weight = 1;
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        int hit = -1;
        float nearest = INFINITY;
        for (int s = 0; s < length; s += STRIDE) {
            float t = distanceTo(spheres + s, origin, direction);
            if (t < nearest) nearest = t, hit = s;
        }
        if (hit < 0) {
            colour = colour + Vec3{0.3f, 0.5f, 0.8f} * weight;
            break;
        }
        origin = origin + direction * nearest;
        Vec3 normal = (origin - Vec3::at(spheres + hit)).unit();
        float facing = normal.dot(light);
        float brightness = facing > 0 && !shadowed(spheres, length, origin, light) ? 0.15f + facing : 0.15f;
        float reflectance = spheres[hit + 7];
        colour = colour + Vec3::at(spheres + hit + 4) * (brightness * weight * (1 - reflectance));
        weight *= reflectance;
        direction = direction - normal * (2 * direction.dot(normal));
    }
    image[gid] = channel(colour.x) << 16 | channel(colour.y) << 8 | channel(colour.z);
}

// ---- Inputs

void setUpSaxpy(Problem& p, int size) {
    Random random(1);
    std::vector<float> x(size), y(size);
    for (int i = 0; i < size; i++) x[i] = random.nextFloat() - 0.5f, y[i] = random.nextFloat() - 0.5f;
    float a = p.scalar(1.7f), *dx = p.array(x), *dy = p.array(y);
    p.bind(size, saxpy, a, dx, dy);
}

void setUpNBody(Problem& p, int size) {
    Random random(2);
    std::vector<float> pos(size * 3), vel(size * 3);
    for (int i = 0; i < size * 3; i++) pos[i] = (random.nextFloat() - 0.5f) * 200.f, vel[i] = random.nextFloat() - 0.5f;
    float *dPos = p.array(pos), *dVel = p.array(vel);
    float *newPos = p.zeros<float>(size * 3), *newVel = p.zeros<float>(size * 3);
    p.bind(size, nbody, dPos, dVel, newPos, newVel, p.scalar(size));
}

void setUpMandelbrot(Problem& p, int size) {
    int *counts = p.zeros<int>(size * size), width = p.scalar(size);
    float left = p.scalar(-2.f), top = p.scalar(-1.25f), step = p.scalar(2.5f / size);
    p.bind(size * size, mandelbrot, counts, width, left, top, step, p.scalar(256));
}

void setUpMatMul(Problem& p, int size) {
    Random random(4);
    std::vector<float> a(size * size), b(size * size);
    for (int i = 0; i < size * size; i++) a[i] = random.nextFloat() - 0.5f, b[i] = random.nextFloat() - 0.5f;
    float *da = p.array(a), *db = p.array(b), *dc = p.zeros<float>(size * size);
    p.bind(size * size, matmul, da, db, dc, p.scalar(size));
}

void setUpBlackScholes(Problem& p, int size) {
    Random random(5);
    std::vector<double> spot(size), strike(size), years(size);
    for (int i = 0; i < size; i++) {
        spot[i] = 50.0 + 100.0 * random.nextDouble();
        strike[i] = 50.0 + 100.0 * random.nextDouble();
        years[i] = 0.25 + 5.0 * random.nextDouble();
    }
    double *dSpot = p.array(spot), *dStrike = p.array(strike), *dYears = p.array(years);
    double *call = p.zeros<double>(size), *put = p.zeros<double>(size);
    double rate = p.scalar(0.02), volatility = p.scalar(0.3);
    p.bind(size, blackScholes, dSpot, dStrike, dYears, call, put, rate, volatility);
}

void setUpConvolution(Problem& p, int size) {
    Random random(6);
    std::vector<float> weights(25);
    std::vector<int> source(size * size);
    for (float& weight : weights) weight = (random.nextFloat() - 0.25f) * 0.16f;
    for (int& pixel : source) pixel = random.next(32) & 0xffffff;
    int *dSource = p.array(source), *target = p.zeros<int>(size * size);
    float* dWeights = p.array(weights);
    int width = p.scalar(size), height = p.scalar(size);
    p.bind(size * size, convolution, dSource, target, dWeights, width, height);
}

void setUpMonteCarlo(Problem& p, int size) {
    int* hits = p.zeros<int>(size);
    int64_t seed = p.scalar<int64_t>(20130713);
    p.bind(size, monteCarlo, hits, seed, p.scalar(256));
}

void setUpRayTrace(Problem& p, int size) {
    Random random(8);
    const float lowest[] = {-5, -5, 9, 0.5f, 0.1f, 0.1f, 0.1f, 0.1f}, span[] = {10, 10, 6, 0.9f, 0.9f, 0.9f, 0.9f, 0.5f};
    std::vector<float> spheres(32 * STRIDE);
    for (size_t i = 0; i < spheres.size(); i++) spheres[i] = lowest[i % STRIDE] + span[i % STRIDE] * random.nextFloat();
    float* dSpheres = p.array(spheres);
    int* image = p.zeros<int>(size * size);
    p.bind(size * size, rayTrace, dSpheres, (int)spheres.size(), image, p.scalar(size));
}
