#pragma once

#include <complex>
#include <memory>
#include <span>

namespace fsshare::cpu_cache {

using Complex = std::complex<double>;

/// A forward transform between two fixed arrays, which may be the same. Their length is a power of two.
class Transform {
public:
    Transform() = default;
    Transform(const Transform&) = delete;
    Transform& operator=(const Transform&) = delete;
    virtual ~Transform() = default;

    virtual void run() = 0;
};

/// Radix 2, as in a textbook. It fills `twiddles`, which is half as long as the data.
[[nodiscard]] std::unique_ptr<Transform> plain_transform(std::span<Complex> input, std::span<Complex> output,
                                                         std::span<Complex> twiddles);

[[nodiscard]] bool has_fftw();
/// Only if `has_fftw`.
[[nodiscard]] std::unique_ptr<Transform> fftw_transform(std::span<Complex> input, std::span<Complex> output);

}  // namespace fsshare::cpu_cache
