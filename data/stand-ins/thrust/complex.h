/* Stands in for Thrust's header. Libraries convert their own complex numbers to and from it. */
#pragma once

namespace thrust {
template <class T> struct alignas(2 * sizeof(T)) complex {
    constexpr complex(T real = T(), T imaginary = T());
    template <class U> constexpr complex(const complex<U> &other);
    constexpr T real() const;
    constexpr T imag() const;
    T parts[2];
};
} // namespace thrust
