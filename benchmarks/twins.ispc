// The kernels of kernels/ in ISPC, with no bounds checks. Each takes the arguments of its Java twin,
// then the number of work-items, then the length of its first array.

export void Saxpy(uniform float a, const uniform float x[], uniform float y[], uniform int n, uniform int length) {
    foreach (i = 0 ... n) {
        y[i] = a * x[i] + y[i];
    }
}

static inline void advance(const uniform float pos[], const uniform float vel[], uniform float newPos[],
                           uniform float newVel[], int i, float acceleration) {
    float change = acceleration * 0.01f;
    newPos[i] = pos[i] + (vel[i] + 0.5f * change) * 0.01f;
    newVel[i] = vel[i] + change;
}

export void NBody(const uniform float pos[], const uniform float vel[], uniform float newPos[], uniform float newVel[],
                  uniform int bodies, uniform int n, uniform int length) {
    foreach (body = 0 ... n) {
        int me = body * 3;
        float x = pos[me], y = pos[me + 1], z = pos[me + 2];
        float ax = 0, ay = 0, az = 0;
        for (uniform int other = 0; other < bodies * 3; other += 3) {
            float dx = pos[other] - x, dy = pos[other + 1] - y, dz = pos[other + 2] - z;
            float inverse = (float)(1.0d / sqrt((double)(dx * dx + dy * dy + dz * dz + 0.5f)));
            float pull = 3.0f * inverse * inverse * inverse;
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        advance(pos, vel, newPos, newVel, me, ax);
        advance(pos, vel, newPos, newVel, me + 1, ay);
        advance(pos, vel, newPos, newVel, me + 2, az);
    }
}

export void Mandelbrot(uniform int counts[], uniform int width, uniform float left, uniform float top,
                       uniform float step, uniform int limit, uniform int n, uniform int length) {
    foreach (row = 0 ... n / width, column = 0 ... width) {
        float cx = left + column * step, cy = top + row * step;
        float x = 0, y = 0;
        int count = 0;
        for (; count < limit; count++) {
            if (x * x + y * y > 4.0f) break;
            unmasked {
                float next = x * x - y * y + cx;
                y = 2.0f * x * y + cy;
                x = next;
            }
        }
        counts[row * width + column] = count;
    }
}

export void MatMul(const uniform float a[], const uniform float b[], uniform float c[], uniform int side,
                   uniform int n, uniform int length) {
    for (uniform int row = 0; row < side; row++) {
        foreach (column = 0 ... side) {
            float sum = 0;
            for (uniform int k = 0; k < side; k++) sum += a[row * side + k] * b[k * side + column];
            c[row * side + column] = sum;
        }
    }
}

static inline double normal(double d) {
    double t = 1.0d / (1.0d + 0.2316419d * abs(d));
    double series = t * (0.319381530d + t * (-0.356563782d + t * (1.781477937d + t * (-1.821255978d + t * 1.330274429d))));
    double tail = 0.3989422804014327d * exp(-0.5d * d * d) * series;
    return d > 0 ? 1.0d - tail : tail;
}

export void BlackScholes(const uniform double spot[], const uniform double strike[], const uniform double years[],
                         uniform double call[], uniform double put[], uniform double rate, uniform double volatility,
                         uniform int n, uniform int length) {
    foreach (i = 0 ... n) {
        double s = spot[i], k = strike[i], t = years[i];
        double spread = volatility * sqrt(t);
        double d1 = (log(s / k) + (rate + 0.5d * volatility * volatility) * t) / spread;
        double n1 = normal(d1), n2 = normal(d1 - spread);
        double discounted = k * exp(-rate * t);
        call[i] = s * n1 - discounted * n2;
        put[i] = discounted * (1.0d - n2) - s * (1.0d - n1);
    }
}

export void Convolution(const uniform int source[], uniform int target[], const uniform float weights[],
                        uniform int width, uniform int height, uniform int n, uniform int length) {
    for (uniform int y = 0; y < height; y++) {
        foreach (x = 0 ... width) {
            float red = 0, green = 0, blue = 0;
            for (uniform int dy = -2; dy <= 2; dy++) {
                uniform int row = clamp(y + dy, 0, height - 1);
                for (uniform int dx = -2; dx <= 2; dx++) {
                    int pixel = source[row * width + clamp(x + dx, 0, width - 1)];
                    uniform float weight = weights[(dy + 2) * 5 + dx + 2];
                    red += weight * ((pixel >> 16) & 0xff);
                    green += weight * ((pixel >> 8) & 0xff);
                    blue += weight * (pixel & 0xff);
                }
            }
            target[y * width + x] = clamp((int)red, 0, 255) << 16 | clamp((int)green, 0, 255) << 8 | clamp((int)blue, 0, 255);
        }
    }
}

static inline uint64 splitMix(uint64 z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ull;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebull;
    return z ^ (z >> 31);
}

export void MonteCarlo(uniform int hits[], uniform uint64 seed, uniform int samples, uniform int n, uniform int length) {
    foreach (item = 0 ... n) {
        uint64 state = splitMix(seed + item * 0x9e3779b97f4a7c15ull) | 1;
        int inside = 0;
        for (uniform int i = 0; i < samples; i++) {
            state ^= state << 13;
            state ^= state >> 7;
            state ^= state << 17;
            float x = (int)(state >> 40) * 0x1p-24f, y = ((int)state & 0xffffff) * 0x1p-24f;
            if (x * x + y * y <= 1.0f) inside++;
        }
        hits[item] = inside;
    }
}

typedef float<3> Vec3;
#define STRIDE 8
#define MISS floatbits(0x7f800000)

static inline Vec3 vec(float x, float y, float z) {
    Vec3 v = {x, y, z};
    return v;
}

static inline Vec3 at(const uniform float data[], int i) { return vec(data[i], data[i + 1], data[i + 2]); }
static inline float inner(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline Vec3 unit(Vec3 v) { return v * (1.0f / sqrt(inner(v, v))); }
static inline int channel(float value) { return min((int)(value * 255), 255); }

static inline float distanceTo(const uniform float spheres[], uniform int s, Vec3 origin, Vec3 direction) {
    Vec3 toCentre = vec(spheres[s], spheres[s + 1], spheres[s + 2]) - origin;
    float along = inner(toCentre, direction);
    float discriminant = along * along - inner(toCentre, toCentre) + spheres[s + 3] * spheres[s + 3];
    if (discriminant < 0) return MISS;
    float t = along - sqrt(discriminant);
    return t > 0.001f ? t : MISS;
}

static inline bool shadowed(const uniform float spheres[], uniform int length, Vec3 point, Vec3 light) {
    for (uniform int s = 0; s < length; s += STRIDE) {
        if (distanceTo(spheres, s, point, light) < MISS) return true;
    }
    return false;
}

export void RayTrace(const uniform float spheres[], uniform int image[], uniform int width, uniform int n,
                     uniform int length) {
    foreach (y = 0 ... n / width, x = 0 ... width) {
        Vec3 light = vec(0.48f, 0.64f, -0.6f), origin = 0, colour = 0;
        Vec3 direction = unit(vec((x + 0.5f) / width - 0.5f, 0.5f - (y + 0.5f) / width, 1));
        float weight = 1;
        for (int bounce = 0; bounce < 3; bounce++) {
            int hit = -1;
            float nearest = MISS;
            for (uniform int s = 0; s < length; s += STRIDE) {
                float t = distanceTo(spheres, s, origin, direction);
                if (t < nearest) {
                    nearest = t;
                    hit = s;
                }
            }
            if (hit < 0) {
                colour = colour + vec(0.3f, 0.5f, 0.8f) * weight;
                break;
            }
            origin = origin + direction * nearest;
            Vec3 normal = unit(origin - at(spheres, hit));
            float facing = inner(normal, light), brightness = 0.15f;
            if (facing > 0) {
                if (!shadowed(spheres, length, origin, light)) brightness = 0.15f + facing;
            }
            float reflectance = spheres[hit + 7];
            colour = colour + at(spheres, hit + 4) * (brightness * weight * (1 - reflectance));
            weight *= reflectance;
            direction = direction - normal * (2 * inner(direction, normal));
        }
        image[y * width + x] = channel(colour.x) << 16 | channel(colour.y) << 8 | channel(colour.z);
    }
}
