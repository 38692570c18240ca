// Seeded random models, for comparing engines. The seed sets their shape as well as their draws.
#pragma once

#include <simwarp/simwarp.hpp>

#include <array>
#include <cstdint>

namespace simwarp::testing {

/// Ties, zero delays, containers, processes that come and go, serialised messages, exceptions, stops and
/// errors. With `lps` 0 the seed chooses how many.
Model random_kernel_model(std::uint64_t seed, LpId lps = 0);

/// The same with a lookahead that is not declared, and that some messages ignore later in the run.
Model random_model_with_hidden_lookahead(std::uint64_t seed, LpId lps = 0);

/// Every kind of statistic, pooled, reset, moved and destroyed, and fed by the drawing procedures.
Model random_statistics_model(std::uint64_t seed);

/// Complexes on wires with and without delay, beside Simula processes.
Model random_device_model(std::uint64_t seed);
Model random_component_model(std::uint64_t seed);

/// Every way to wait, with time-outs, interrupts and destruction; coroutines, inner and remote activation.
Model random_library_model(std::uint64_t seed);

/// All of them run on simulated and on real ranks.
inline constexpr std::array<Model (*)(std::uint64_t), 5> random_models{
    [](std::uint64_t seed) { return random_kernel_model(seed); },
    random_statistics_model,
    random_device_model,
    random_component_model,
    random_library_model,
};

}  // namespace simwarp::testing
