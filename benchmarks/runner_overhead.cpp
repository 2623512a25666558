// The least that a program needs to time cuRAND's host API. Prints each iteration's milliseconds.
// Usage: cpu|gpu ENGINE_NUMBER DISTRIBUTION SIZE TRIALS WARM_UPS ITERATIONS SEED
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>

#include <cuda_runtime_api.h>
#include <curand.h>

#define CHECK(call)                                             \
    if (const int status = (call)) {                            \
        std::fprintf(stderr, "%s returned %d\n", #call, status); \
        std::exit(1);                                           \
    }

template <class Call>
static double cpu_ms(Call call, int trials) {
    const auto start = std::chrono::steady_clock::now();
    while (trials--) CHECK(call());
    const auto stop = std::chrono::steady_clock::now();
    return std::chrono::duration<double, std::milli>(stop - start).count();
}

template <class Call>
static double gpu_ms(Call call, int trials) {
    static cudaEvent_t start, stop;
    if (!start) {
        CHECK(cudaEventCreate(&start));
        CHECK(cudaEventCreate(&stop));
    }
    CHECK(cudaEventRecord(start));
    while (trials--) CHECK(call());
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    float ms;
    CHECK(cudaEventElapsedTime(&ms, start, stop));
    return ms;
}

int main(int, char** words) {
    const bool on_gpu = std::string(words[1]) == "gpu";
    const auto engine = curandRngType_t(std::stoi(words[2]));
    const std::string distribution = words[3];
    const size_t size = std::stoull(words[4]);
    const int trials = std::stoi(words[5]), warm_ups = std::stoi(words[6]);

    curandGenerator_t generator;
    void* out;
    if (on_gpu) {
        CHECK(cudaMalloc(&out, 4 * size));
        CHECK(curandCreateGenerator(&generator, engine));
    } else {
        out = std::malloc(4 * size);
        CHECK(curandCreateGeneratorHost(&generator, engine));
    }
    if (engine < CURAND_RNG_QUASI_DEFAULT)
        CHECK(curandSetPseudoRandomGeneratorSeed(generator, std::stoull(words[8])));

    const auto measure = [&](auto call) {
        const auto time_ms = [&](int calls) {
            return on_gpu ? gpu_ms(call, calls) : cpu_ms(call, calls);
        };
        time_ms(warm_ups);
        for (int left = std::stoi(words[7]); left--;) std::printf("%.9g\n", time_ms(trials));
    };
    float* const floats = static_cast<float*>(out);
    if (distribution == "uniform-uint")
        measure([&] { return curandGenerate(generator, static_cast<unsigned*>(out), size); });
    else if (distribution == "uniform-float")
        measure([&] { return curandGenerateUniform(generator, floats, size); });
    else if (distribution == "normal-float")
        measure([&] { return curandGenerateNormal(generator, floats, size, 0, 1); });
    else
        return 1;
}
