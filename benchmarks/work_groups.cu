// The twins of four kernels in examples/groups: the same algorithms and constants, without Java's checks.

constexpr int LANES = 32, GROUP = 256;
constexpr unsigned ALL = 0xffffffff;

extern "C" __global__ void transpose(const float* __restrict__ in, float* __restrict__ out, int width, int height) {
    __shared__ float tile[32][33];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int row = 0; row < 32; row += 8) tile[row + y][x] = in[(top + row + y) * width + left + x];
    __syncthreads();
    for (int row = 0; row < 32; row += 8) out[(left + row + y) * height + top + x] = tile[x][row + y];
}

__device__ int sum_up_to_lane(int value) {
    for (int distance = 1; distance < LANES; distance *= 2) {
        int lower = __shfl_up_sync(ALL, value, distance);
        value += threadIdx.x % LANES >= distance ? lower : 0;
    }
    return value;
}

__device__ int sum_before_warp(int value) {
    __shared__ int totals[GROUP / LANES];
    int warp = threadIdx.x / LANES, sum = 0;
    if (threadIdx.x % LANES == LANES - 1) totals[warp] = value;
    __syncthreads();
    for (int i = 0; i < GROUP / LANES; i++) sum += i < warp ? totals[i] : 0;
    return sum;
}

extern "C" __global__ void prefix_total(const int* __restrict__ in, int* __restrict__ totals) {
    int first = blockIdx.x * GROUP * 8 + threadIdx.x, sum = 0;
    for (int i = 0; i < 8; i++) sum += in[first + i * GROUP];
    sum = sum_up_to_lane(sum);
    if (threadIdx.x % LANES == LANES - 1) atomicAdd(totals + blockIdx.x, sum);
}

extern "C" __global__ void prefix_accumulate(int* totals, int length) {
    int id = threadIdx.x, each = (length + GROUP - 1) / GROUP, end = min(length, (id + 1) * each), own = 0;
    for (int i = id * each; i < end; i++) own += totals[i];
    int up_to_here = sum_up_to_lane(own);
    int sum = sum_before_warp(up_to_here) + up_to_here - own;
    for (int i = id * each; i < end; i++) {
        int total = totals[i];
        totals[i] = sum;
        sum += total;
    }
}

extern "C" __global__ void prefix_run(const int* __restrict__ in, const int* __restrict__ before, int* __restrict__ out) {
    int first = blockIdx.x * GROUP * 8 + threadIdx.x / LANES * LANES * 8 + threadIdx.x % LANES, carry = 0, sums[8];
    for (int i = 0; i < 8; i++) sums[i] = in[first + i * LANES];
    for (int i = 0; i < 8; i++) {
        sums[i] = carry + sum_up_to_lane(sums[i]);
        carry = __shfl_sync(ALL, sums[i], LANES - 1);
    }
    int start = before[blockIdx.x] + sum_before_warp(carry);
    for (int i = 0; i < 8; i++) out[first + i * LANES] = start + sums[i];
}

extern "C" __global__ void histogram(const unsigned char* __restrict__ data, int* __restrict__ counts) {
    __shared__ int own[GROUP];
    int bin = threadIdx.x, first = blockIdx.x * GROUP * 256 + bin / LANES * LANES * 256 + bin % LANES;
    own[bin] = 0;
    __syncthreads();
    for (int i = 0; i < 256; i++) atomicAdd(own + data[first + i * LANES], 1);
    __syncthreads();
    atomicAdd(counts + bin, own[bin]);
}

extern "C" __global__ void shuffle_sum(const int* __restrict__ values, int* __restrict__ total) {
    __shared__ int of_group;
    if (threadIdx.x == 0) of_group = 0;
    __syncthreads();
    int first = blockIdx.x * GROUP * 32 + threadIdx.x, sum = 0;
    for (int i = 0; i < 32; i++) sum += values[first + i * GROUP];
    for (int distance = LANES / 2; distance > 0; distance /= 2) sum += __shfl_xor_sync(ALL, sum, distance);
    if (threadIdx.x % LANES == 0) atomicAdd(&of_group, sum);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(total, of_group);
}
