target_sources(bbxp PRIVATE
  ascent.cpp branching.cpp budget.cpp diver.cpp frontier.cpp leaf_masks.cpp restriction.cpp
  scores.cpp search.cpp settle.cpp slab.cpp tree_bound.cpp)
