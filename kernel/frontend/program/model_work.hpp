// What run() does for a program that gives only a model: replications of it, or a sweep over its flags.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/sweep.hpp>
#include <simwarp/detail/kernel/frontend/program/session.hpp>

#include <optional>
#include <string>
#include <vector>

namespace simwarp::detail {

class ModelWork {
 public:
  ModelWork(const Program& program, const std::vector<Flag>& own_flags);

  void add_flags(Flags& flags);
  void carry_out(Session& session, std::string_view program_name);

 private:
  const Flag& varied_flag(const std::string& setting) const;
  void plan_sweep(Session& session);
  Trial prepare(std::size_t scenario) const;
  Trial prepare_with_parts(std::size_t scenario) const;
  void choose_warmup(Session& session);

  const Program& program_;
  const std::vector<Flag>& own_flags_;
  const Flag end_flag_;
  std::optional<Time> end_;
  std::optional<Time> warmup_;
  std::optional<Time> series_interval_;
  bool by_lp_ = false;
  std::string page_path_;
  bool automatic_warmup_ = false;
  std::vector<std::string> varied_;
  std::string design_path_;
  Sweep::Design design_;
  Sweep sweep_;
  std::vector<const Flag*> varied_flags_;  // for each setting of the sweep
};

}  // namespace simwarp::detail
