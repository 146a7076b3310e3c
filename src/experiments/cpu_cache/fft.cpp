#include "fsshare/experiments/cpu_cache/fft.hpp"

#include <numbers>
#include <stdexcept>

#ifdef FSSHARE_FFTW
#include <fftw3.h>
#endif

namespace fsshare::cpu_cache {
namespace {

/// The library's product also handles infinities, at the price of a call.
Complex times(Complex a, Complex b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

class PlainTransform final : public Transform {
public:
    PlainTransform(std::span<Complex> input, std::span<Complex> output, std::span<Complex> twiddles)
        : input_(input), output_(output), twiddles_(twiddles) {
        for (std::size_t index = 0; index < twiddles.size(); ++index) {
            twiddles[index] = std::polar(
                1.0, -std::numbers::pi * static_cast<double>(index) / static_cast<double>(twiddles.size()));
        }
    }

    void run() override {
        reorder();
        for (std::size_t half = 1; half < output_.size(); half *= 2) {
            const std::size_t step = twiddles_.size() / half;
            for (std::size_t start = 0; start < output_.size(); start += 2 * half) {
                for (std::size_t index = 0; index < half; ++index) {
                    Complex& even = output_[start + index];
                    Complex& odd = output_[start + index + half];
                    const Complex turned = times(odd, twiddles_[index * step]);
                    odd = even - turned;
                    even += turned;
                }
            }
        }
    }

private:
    /// Each value goes to the index whose bits are its own, reversed.
    void reorder() {
        std::size_t mirrored = 0;
        for (std::size_t index = 0; index < input_.size(); ++index) {
            if (input_.data() != output_.data()) {
                output_[mirrored] = input_[index];
            } else if (index < mirrored) {
                std::swap(output_[index], output_[mirrored]);
            }
            std::size_t bit = input_.size() / 2;
            for (; (mirrored & bit) != 0; bit /= 2) mirrored ^= bit;
            mirrored |= bit;
        }
    }

    std::span<Complex> input_;
    std::span<Complex> output_;
    std::span<Complex> twiddles_;
};

#ifdef FSSHARE_FFTW
class FftwTransform final : public Transform {
public:
    // A measured plan would differ from build to build, and with it the work.
    FftwTransform(std::span<Complex> input, std::span<Complex> output)
        : plan_(::fftw_plan_dft_1d(
              static_cast<int>(input.size()), reinterpret_cast<fftw_complex*>(input.data()),
              reinterpret_cast<fftw_complex*>(output.data()), FFTW_FORWARD, FFTW_ESTIMATE)) {}
    ~FftwTransform() override { ::fftw_destroy_plan(plan_); }

    void run() override { ::fftw_execute(plan_); }

private:
    fftw_plan plan_;
};
#endif

}  // namespace

std::unique_ptr<Transform> plain_transform(std::span<Complex> input, std::span<Complex> output,
                                           std::span<Complex> twiddles) {
    return std::make_unique<PlainTransform>(input, output, twiddles);
}

#ifdef FSSHARE_FFTW
bool has_fftw() {
    return true;
}

std::unique_ptr<Transform> fftw_transform(std::span<Complex> input, std::span<Complex> output) {
    return std::make_unique<FftwTransform>(input, output);
}
#else
bool has_fftw() {
    return false;
}

std::unique_ptr<Transform> fftw_transform(std::span<Complex> /*input*/, std::span<Complex> /*output*/) {
    throw std::logic_error("built without FFTW");
}
#endif

}  // namespace fsshare::cpu_cache
