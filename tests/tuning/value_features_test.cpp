#include <vector>

#include "data/number.hpp"
#include "support.hpp"
#include "tuning/value_features.hpp"

namespace clbench {
namespace {

using FeatureKind = ValueFeature::Kind;

std::vector<FeatureKind> get_feature_kinds(const std::vector<Value>& values) {
  std::vector<FeatureKind> kinds;
  for (const ValueFeature& feature : compute_value_features(values)) kinds.push_back(feature.kind);
  return kinds;
}

TEST(ValueFeatures, OmitsWhatDoesNotTellValuesApart) {
  EXPECT_THAT(get_feature_kinds({Number(4)}), ElementsAre());
  EXPECT_THAT(get_feature_kinds({"a", "b", Number(1)}), ElementsAre(FeatureKind::identity));
  EXPECT_THAT(get_feature_kinds({Number(2), Number(4), Number(8)}),
              ElementsAre(FeatureKind::identity, FeatureKind::rank));
}

TEST(ValueFeatures, DoNotDependOnTheOrderOfTheList) {
  const auto features = compute_value_features({Number(48), Number(16), Number(32)});
  ASSERT_EQ(features.size(), 4);
  EXPECT_THAT(features[1].coordinates, ElementsAre(1, 0, 0.5));
  EXPECT_THAT(features[2].coordinates, ElementsAre(0, 0, 1));
  EXPECT_THAT(features[3].coordinates, ElementsAre(0, 1, 1));
}

}  // namespace
}  // namespace clbench
