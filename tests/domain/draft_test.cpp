#include <algorithm>
#include <random>

#include "bbxp/domain_file.hpp"
#include "bbxp/model_file.hpp"
#include "table/reading.hpp"

namespace bbxp::test {
namespace {

using testing::HasSubstr;

/// The draft's text, without the lines that every domain file starts with.
std::string draft(const std::string& table, const Model& model) {
  std::istringstream stream(table);
  RowReader reader(stream, "t.csv", model);
  const std::string text = to_text(draft_domain(reader), model);
  EXPECT_EQ(to_text(parse_domain(text, model), model), text);
  return text.substr(text.find("\n\n") + 2);
}

/// For a model with one numerical feature for each column.
std::string draft(const std::string& table) {
  std::vector<Feature> features;
  std::istringstream header(table.substr(0, table.find('\n')));
  for (std::string name; std::getline(header, name, ',');) features.push_back({name});
  return draft(table, model_of(features));
}

TEST(Draft, SummarisesNumbers) {
  EXPECT_EQ(draft("n,x,b,far,never\n3,0.1,true,inf,\n,,,,\n-0,NA,0,2,\n7,-2,1,5,\n"),
            "n: integer, 0 to 7, never missing\n"
            "x: -2 to 0.1\n"
            "b: boolean, never missing\n"
            "far: at least 2, never missing\n");
  EXPECT_EQ(draft("x\n-999\n4\n", model_of({{"x"}}).with_usage({.missing = -999})),
            "x: integer, 4 to 4\n");
}

TEST(Draft, ListsCategoriesOnlyIfEveryRowIsInTheList) {
  const Model model =
      model_of({categorical("c", {"a", "b", "c"}), categorical("code", {}), categorical("odd", {}),
                categorical("o", {"a"}, Feature::Unseen::other)});
  EXPECT_EQ(draft("c,code,odd,o\nc,7,1,a\na,,-1,new\n", model),
            "c: in {a, c}, never missing\ncode: in {7}\nodd: never missing\no: never missing\n");
}

TEST(Draft, NeedsGoodRows) {
  EXPECT_THAT([] { draft("x,y\n1,2\n3,z\n"); }, fails_with("line 3, column \"y\""));
  EXPECT_THAT([] { draft("x,y\n,\n"); }, fails_with("no rows"));
}

TEST(OneHot, NamesAndLabelsMayHoldSeparators) {
  EXPECT_EQ(
      draft("Load_Type_Light_Load,Load_Type_Max_Load,v_1.5,v_1.6\n1,0,0,1\n0,1,1,0\n"),
      "Load_Type: one-hot {Load_Type_Light_Load = Light_Load, Load_Type_Max_Load = Max_Load}\n"
      "v: one-hot {v_1.5 = 1.5, v_1.6 = 1.6}\n");
  EXPECT_EQ(draft("c.New_York,c.New_Haven,c.Rome\n1,0,0\n0,1,0\n0,0,1\n"),
            "c: one-hot {c.New_York = New_York, c.New_Haven = New_Haven, c.Rome = Rome}\n");
  EXPECT_EQ(draft("a_b=x_1,a_b=x_2\n1,0\n0,1\n"),
            "a_b: one-hot {\"a_b=x_1\" = x_1, \"a_b=x_2\" = x_2}\n");
}

TEST(OneHot, GroupsMayShareAPrefix) {
  EXPECT_EQ(draft("x_a_1,x_a_2,x_b_1,x_b_2\n1,0,0,1\n0,1,1,0\n"),
            "x_a: one-hot {x_a_1 = 1, x_a_2 = 2}\nx_b: one-hot {x_b_1 = 1, x_b_2 = 2}\n");
  EXPECT_EQ(draft("s_F,s_M,s_count,s\n1,0,1,5\n0,1,2,5\n"),
            "s_count: integer, 1 to 2, never missing\ns: integer, 5 to 5, never missing\n\n"
            "s_: one-hot {s_F = F, s_M = M}\n");
}

TEST(OneHot, FindsADroppedLevel) {
  EXPECT_EQ(draft("s_other,s_M,sex_M\n1,0,1\n0,1,0\n0,0,0\n"),
            "sex_M: boolean, never missing\n\ns: one-hot {s_other = other, s_M = M} else other_\n");
}

TEST(OneHot, TheDataMustAgree) {
  for (const char* rows : {"1,0\n0,1\n1,1\n", "1,0\n0,1\n1,\n", "1,0\n0,2\n", "1,0\n0,0\n"}) {
    EXPECT_THAT(draft(std::string("has_a,has_b\n") + rows), testing::Not(HasSubstr("one-hot")))
        << rows;
  }
}

bool obeys(double value, const Assumption& assumption) {
  if (std::isnan(value)) return !assumption.never_missing;
  const auto& listed = assumption.categories;
  return value >= assumption.min.value_or(value) && value <= assumption.max.value_or(value) &&
         (!assumption.integer || std::fmod(value, 1) == 0) &&
         (listed.empty() ||
          std::ranges::any_of(listed, [&](const Category& c) { return c.code == value; }));
}

bool obeys(const Row& row, const OneHotGroup& group) {
  double sum = 0;
  for (const std::size_t feature : group.features) {
    if (row[feature] != 0 && row[feature] != 1) return false;
    sum += row[feature];
  }
  return sum == 1 || (sum == 0 && group.dropped_label);
}

TEST(Draft, EveryRowObeysItsOwn) {
  const Model model = model_of({{"a_x_1"}, {"a_x_2"}, {"a_y"}, categorical("a_z", {})});
  const Lines rare{"2", "-1", "0.5", "NA", "inf", "-inf"};
  std::mt19937 random(1);
  std::size_t groups = 0;
  for (int trial = 0; trial < 1'000; ++trial) {
    std::string table = "a_x_1,a_x_2,a_y,a_z\n";
    for (int cell = 1; cell <= 16; ++cell) {
      table += random() % 10 == 0 ? rare[random() % rare.size()] : std::to_string(random() % 3 / 2);
      table += cell % 4 == 0 ? '\n' : ',';
    }
    const Domain domain = parse_domain("bbxp domain 1\n" + draft(table, model), model);
    groups += domain.groups.size();
    std::istringstream stream(table);
    RowReader reader(stream, "t.csv", model);
    while (const auto record = reader.next()) {
      for (const Assumption& assumption : domain.assumptions) {
        EXPECT_TRUE(obeys(record->row[assumption.feature], assumption)) << table;
      }
      for (const OneHotGroup& group : domain.groups)
        EXPECT_TRUE(obeys(record->row, group)) << table;
    }
  }
  EXPECT_GT(groups, 100);
}

TEST(OneHot, FindsTheGroupsOfARealModel) {
  SKIP_WITHOUT_SHARED_DIR();
  RowReader reader(shared_dir / "models/steel-onehot.rows.csv",
                   load_model(shared_dir / "models/steel-xgb-onehot.json"));
  const auto named = [](const char* name) { return testing::Field(&OneHotGroup::name, name); };
  EXPECT_THAT(draft_domain(reader).groups,
              testing::ElementsAre(named("WeekStatus"), named("Day_of_week"), named("Load_Type")));
}

}  // namespace
}  // namespace bbxp::test
