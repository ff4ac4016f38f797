#pragma once

// Shows people how far a long command has got.

#include <string>

namespace smart_tests {

// A progress bar on standard error, if that is a terminal. It is wiped when the work ends.
class Progress {
 public:
  explicit Progress(std::string label);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // `done` is the share of the work that is finished, from 0 to 1.
  void show(double done);

 private:
  std::string label_;
  bool visible_;
  int shown_ = -1;  // In percent.
};

}  // namespace smart_tests
