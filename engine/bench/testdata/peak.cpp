// Prints the most arithmetic that one core does in a second: independent fused multiply-adds on the widest vectors.
#include <algorithm>
#include <cstdio>
#include <ctime>

#ifdef __AVX512F__
constexpr int lanes = 16;
#else
constexpr int lanes = 8;
#endif
typedef float Vector __attribute__((vector_size(4 * lanes)));

int main(int argc, char**) {
    constexpr int chains = 12, steps = 1000000;
    const Vector keep = Vector{} + 0.5f / argc, feed = Vector{} + 1.0f * argc;
    Vector sums[chains];
    for (int chain = 0; chain < chains; chain++) sums[chain] = feed * static_cast<float>(chain);
    double best = 0;
    for (int round = 0; round < 200; round++) {
        const std::clock_t began = std::clock();
        for (int step = 0; step < steps; step++) {
#pragma GCC unroll 12
            for (Vector& sum : sums) sum = sum * keep + feed;
        }
        best = std::max(best, 2.0 * lanes * chains * steps * CLOCKS_PER_SEC / (std::clock() - began));
    }
    float total = 0;
    for (const Vector& sum : sums) total += sum[0];
    std::printf("%.0f\n", best);
    return total > 0 ? 0 : 1;  // so that the work is not optimised away
}
