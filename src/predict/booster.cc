#include "predict/booster.h"

#include <xgboost/c_api.h>

#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/late_library.h"
#include "base/text.h"

namespace smart_tests {
namespace {

constexpr const char* k_library = "libxgboost.so.0";

// The trees do not see the evidence for each test. A suite has too few failures with it to improve on its weights.
constexpr auto k_tree_features = static_cast<std::size_t>(Feature::execution);

using Handle = std::unique_ptr<void, int (*)(void*)>;

void check(int status) {
  if (status != 0) throw Error("XGBoost failed: {}", before_first(LATE(XGBGetLastError)(), "\n"));
}

Handle matrix_of(std::span<const FeatureRow> rows, std::span<const float> start) {
  std::vector<float> levels;
  levels.reserve(rows.size() * k_tree_features);
  for (const auto& row : rows) levels.insert(levels.end(), row.levels.begin(), row.levels.begin() + k_tree_features);
  DMatrixHandle made = nullptr;
  check(LATE(XGDMatrixCreateFromMat_omp)(levels.data(), rows.size(), k_tree_features, NAN, &made, 1));
  Handle matrix(made, LATE(XGDMatrixFree));
  check(LATE(XGDMatrixSetFloatInfo)(made, "base_margin", start.data(), start.size()));
  return matrix;
}

Handle booster_for(DMatrixHandle matrix, const Booster::Settings& settings) {
  BoosterHandle made = nullptr;
  check(LATE(XGBoosterCreate)(&matrix, 1, &made));
  Handle booster(made, LATE(XGBoosterFree));
  const auto set = [&](const char* name, const auto& value) {
    check(LATE(XGBoosterSetParam)(made, name, fmt::format("{}", value).c_str()));
  };
  std::vector<std::string> directions;
  directions.reserve(k_tree_features);
  for (std::size_t n = 0; n < k_tree_features; ++n)
    directions.push_back(std::to_string(direction_of(static_cast<Feature>(n))));
  set("monotone_constraints", "(" + join(directions, ",") + ")");
  // A single thread always adds numbers in the same order, and does not compete with the tests on a busy CI machine.
  set("nthread", 1);
  set("seed_per_iteration", 1);
  set("verbosity", 0);
  set("tree_method", "hist");
  set("lambda", 20);
  set("colsample_bytree", 0.5);
  set("max_depth", settings.depth);
  set("eta", settings.step);
  set("min_child_weight", settings.min_child_weight);
  return booster;
}

void copy_node(const nlohmann::json& from, std::size_t source, Forest::Tree& tree, std::size_t at) {
  const auto number = [&](const char* key, std::size_t node) { return from.at(key).at(node).get<double>(); };
  // For a leaf, XGBoost keeps the leaf's value in this field.
  const double condition = number("split_conditions", source);
  if (number("left_children", source) < 0) {
    tree[at].value = static_cast<float>(condition);
    return;
  }
  const std::size_t left = tree.size();
  tree.resize(left + 2);
  double sum = 0;
  double weights = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    const auto child = static_cast<std::size_t>(number(side == 0 ? "left_children" : "right_children", source));
    copy_node(from, child, tree, left + side);
    sum += number("sum_hessian", child) * tree[left + side].value;
    weights += number("sum_hessian", child);
  }
  tree[at] = {.feature = static_cast<Feature>(number("split_indices", source)),
              .threshold = static_cast<std::uint8_t>(std::clamp(std::ceil(condition), 0.0, 255.0)),
              .left = static_cast<std::uint16_t>(left),
              .value = static_cast<float>(sum / weights)};
}

Forest forest_of(BoosterHandle booster) {
  bst_ulong size = 0;
  const char* text = nullptr;
  check(LATE(XGBoosterSaveModelToBuffer)(booster, R"({"format": "json"})", &size, &text));
  const auto model = nlohmann::json::parse(std::string_view(text, size));
  Forest forest;
  for (const auto& tree : model.at("learner").at("gradient_booster").at("model").at("trees"))
    copy_node(tree, 0, forest.trees.emplace_back(1), 0);
  return forest;
}

}  // namespace

Forest Booster::grow(std::span<const FeatureRow> rows, std::span<const float> start, const Settings& settings,
                     const Loss& loss) {
  const Handle matrix = matrix_of(rows, start);
  const Handle booster = booster_for(matrix.get(), settings);
  for (int round = 0; round < settings.rounds; ++round) {
    bst_ulong size = 0;
    const float* margins = nullptr;
    check(LATE(XGBoosterPredict)(booster.get(), matrix.get(), /*option_mask=*/1, 0, /*training=*/1, &size, &margins));
    Gradients slopes;
    loss({margins, size}, slopes);
    check(LATE(XGBoosterBoostOneIter)(booster.get(), matrix.get(), slopes.gradients.data(), slopes.hessians.data(),
                                      size));
  }
  return forest_of(booster.get());
}

}  // namespace smart_tests
