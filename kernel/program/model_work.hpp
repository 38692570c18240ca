// What run() does for a program that gives only a model.
#pragma once

#include <simwarp/kernel/program/session.hpp>

#include <optional>
#include <vector>

namespace simwarp::detail {

class ModelWork {
 public:
  ModelWork(const Program& program, const std::vector<Flag>& own_flags)
      : program_(program), own_flags_(own_flags) {}

  void add_flags(Flags& flags);
  void carry_out(Session& session);

 private:
  Trial prepare() const;

  const Program& program_;
  const std::vector<Flag>& own_flags_;
  std::optional<Time> end_;
  std::optional<Time> warmup_;
};

}  // namespace simwarp::detail
