// The tree with its data, as JSON and as text.
#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/devices/device.hpp>
#include <simwarp/detail/lp/message/output.hpp>
#include <simwarp/detail/lp/process/logical_process.hpp>
#include <simwarp/detail/lp/process/sequencing.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace simwarp::layer_detail {

class TreeDump final : public devices::Fields {
 public:
  using Json = nlohmann::ordered_json;

  static Json describe(const devices::Node& node) {
    const auto* device = dynamic_cast<const devices::Device*>(&node);
    const bool is_group = dynamic_cast<const devices::Group*>(&node) != nullptr;
    Json json = {{"name", node.name()},
                 {"kind", device != nullptr ? "device"
                          : is_group        ? "group"
                                            : "object"}};
    if (node.class_ != nullptr) {
      json["class"] = node.class_->name();
      json["constants"] = gather([&](Fields& fields) { node.class_->show(fields); });
    }
    json["phase"] = gather([&](Fields& fields) { node.show(fields); });
    if (device != nullptr) {
      describe_device(*device, json);
    } else {
      json["children"] = Json::array();
      for (const devices::Node* child : node.children_) json["children"].push_back(describe(*child));
    }
    return json;
  }

  static std::string compact(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
  }

  static void write_text(const Json& node, std::size_t indent, std::string& text) {
    const auto word = [](const Json& json) { return json.get<std::string>(); };
    text += fmt::format("\n{:{}}{} {}", "", indent, word(node["kind"]), word(node["name"]));
    if (node.contains("class")) text += " of class " + word(node["class"]);
    if (node.contains("element")) {
      const Json& element = node["element"];
      text += fmt::format(": {} since {}", word(element["name"]), element["began"].get<Time>());
      if (element.contains("next")) {
        text += fmt::format(", {} at {}", word(element["next"]), element["at"].get<Time>());
      }
    }
    for (const auto& [section, prefix] :
         {std::pair("constants", "constant "), {"phase", ""}, {"signals", "signal "}}) {
      if (!node.contains(section)) continue;
      for (const auto& field : node[section].items()) {
        text += fmt::format("\n{:{}}{}{} = {}", "", indent + 2, prefix, field.key(), compact(field.value()));
      }
    }
    if (!node.contains("children")) return;
    for (const Json& child : node["children"]) write_text(child, indent + 2, text);
  }

 private:
  static void describe_device(const devices::Device& device, Json& json) {
    Json& element = json["element"] = {{"name", device.definition().name}, {"began", device.began_}};
    if (device.moment_ < forever) {
      element["next"] = device.locked_ ? "locked end" : device.ends_ ? "end" : "interruption";
      element["at"] = device.moment_;
    }
    json["signals"] = gather([&](Fields& fields) {
      for (const InputBase* input : device.inputs_) {
        if (*input) input->show_message(fields);
      }
    });
  }

  static Json gather(const std::function<void(Fields&)>& show) {
    Json record = Json::object();
    TreeDump fields;
    fields.open_ = {&record};
    show(fields);
    return record;
  }

  Json& next_place() {
    return open_.back()->is_array() ? open_.back()->emplace_back() : (*open_.back())[key_];
  }

  void key(std::string_view name) override { key_ = name; }
  void scalar(Scalar value) override {
    std::visit([this](auto held) { next_place() = held; }, value);
  }
  void open(bool is_list) override {
    open_.push_back(&(next_place() = is_list ? Json::array() : Json::object()));
  }
  void close() override { open_.pop_back(); }

  std::vector<Json*> open_;
  std::string key_;
};

namespace {

struct TimedDump : Process {
  TimedDump(devices::HeadGroup& tree, devices::Format chosen)
      : clockwork(clockwork_of(tree)), head(tree), format(chosen) {}

  std::string name() const override { return "dump"; }

  Task body() override {
    clockwork.require_whole();
    print(head.dump(format));
    co_return;
  }

  Clockwork& clockwork;
  devices::HeadGroup& head;
  devices::Format format;
};

}  // namespace
}  // namespace simwarp::layer_detail

namespace simwarp::devices {

std::string HeadGroup::dump(Format format) {
  using layer_detail::TreeDump;
  catch_up();
  clockwork_of(*this).require_whole();
  const TreeDump::Json tree = TreeDump::describe(*this);
  if (format == Format::json) {
    return TreeDump::compact({{"format", 1}, {"lp", id()}, {"time", time()}, {"tree", tree}});
  }
  std::string text = fmt::format("LP {} at time {}", id(), time());
  TreeDump::write_text(tree, 0, text);
  return text;
}

void HeadGroup::dump_at(Time when, Format format) {
  if (when < time() || !std::isfinite(when)) {
    throw Error(fmt::format("{} cannot be dumped at time {}, which is past or not finite", name(), when));
  }
  schedule(create<layer_detail::TimedDump>(*this, format), at(when));
}

}  // namespace simwarp::devices
