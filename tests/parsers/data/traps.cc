// Wrote the traps_v* files. Times are manual, so all but cpu_time agree between runs:
//   traps --benchmark_context=commit=abc --benchmark_out=traps.json > traps.txt 2>&1
//   traps --benchmark_counters_tabular --benchmark_out=traps.csv --benchmark_out_format=csv \
//       > traps_tabular.txt 2>&1
#include <benchmark/benchmark.h>

#include <algorithm>
#include <vector>

using benchmark::Counter;

static void counters(benchmark::State& state) {
  for (auto _ : state) state.SetIterationTime(0.002);
  state.SetBytesProcessed(state.iterations() * 4000000);
  state.SetItemsProcessed(state.iterations() * 1000);
  state.counters["FOM: GB/s"] = 12.5;
  state.counters["hit rate"] = 0.875;
  state.counters["a long counter name"] = 4096;
  state.counters["fails,%"] = 0;
  state.counters["latency"] = Counter(1000, Counter::kIsIterationInvariantRate | Counter::kInvert);
  state.SetLabel("cache=warm two words");
}
BENCHMARK(counters)->Name("copy <a b>")->Arg(64)->UseManualTime()->Iterations(5)
    ->Unit(benchmark::kMicrosecond);

static void repeated(benchmark::State& state) {
  static int repetition = 0;
  ++repetition;
  for (auto _ : state) state.SetIterationTime(0.001 * (10 + repetition));
  state.SetBytesProcessed(state.iterations() * 1000000);
  state.counters["fails,%"] = repetition;
}
static double largest(const std::vector<double>& values) {
  return *std::max_element(values.begin(), values.end());
}
static double range(const std::vector<double>& values) {
  double top = largest(values);
  return top ? (top - *std::min_element(values.begin(), values.end())) / top : 0;
}
BENCHMARK(repeated)->UseManualTime()->Iterations(4)->Repetitions(3)->Unit(benchmark::kMillisecond)
    ->ComputeStatistics("max", largest)->ComputeStatistics("range", range, benchmark::kPercentage);

static void fit(benchmark::State& state) {
  auto size = state.range(0);
  for (auto _ : state) state.SetIterationTime(1e-6 * size * (size == 64 ? 3 : 1));
  state.SetComplexityN(size);
  state.SetLabel("plain");
}
BENCHMARK(fit)->Arg(8)->Arg(64)->Arg(512)->UseManualTime()->Iterations(2)
    ->Unit(benchmark::kMicrosecond)->Complexity(benchmark::oN);

static void fails(benchmark::State& state) {
  state.SkipWithError("it's \"broken\", badly");
  for (auto _ : state) {}
}
BENCHMARK(fails);

static void slow(benchmark::State& state) {
  for (auto _ : state) state.SetIterationTime(123.5);
}
BENCHMARK(slow)->UseManualTime()->Iterations(1);

BENCHMARK_MAIN();
