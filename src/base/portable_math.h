#pragma once

// Mathematical functions that give exactly the same result on every machine.

// The C library's exp and log round differently from one machine to the next. These use only IEEE arithmetic, so a
// ranking is the same everywhere. They are good to about ten digits.

namespace smart_tests {

double portable_exp(double x);

// `x` must be above 0.
double portable_log(double x);

}  // namespace smart_tests
