# A page carries its own style and script, so the library holds them as text.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css page.js)
file(READ page.css style)
file(READ page.js script)
file(CONFIGURE OUTPUT page_assets.inc @ONLY CONTENT [[
constexpr std::string_view style = R"asset(@style@)asset";
constexpr std::string_view script = R"asset(@script@)asset";
]])
set_property(SOURCE frame.cpp TARGET_DIRECTORY bbxp
             PROPERTY INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
