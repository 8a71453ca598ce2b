// Options as each front end writes them.

#include <algorithm>

#include "request/options.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp::front {
namespace {

/// `text` is a name, or a name, an equals sign and a value. Empty if it names no option.
std::string mention(std::string_view text, Spelling spelling) {
  const std::size_t sign = std::min(text.find('='), text.size());
  const Option* const option = find_option(text.substr(0, sign));
  if (option == nullptr) return {};
  const std::string value(text.substr(std::min(sign + 1, text.size())));
  std::string flag = option->spelled(Spelling::flags) + (value.empty() ? "" : ' ' + value);
  if (spelling == Spelling::flags) return flag;
  if (option->keyword == Option::Keyword::none && !option->is_positional())
    return "the command's " + flag;

  std::string keyword = option->spelled(spelling);
  const bool is_placeholder = value.empty() || (value[0] >= 'A' && value[0] <= 'Z');
  if (!is_placeholder) keyword += '=' + (parse_number(value) ? value : quote(value));
  return '`' + keyword + '`';
}

}  // namespace

std::string Option::spelled(Spelling spelling) const {
  if (spelling == Spelling::keywords) {
    if (is_positional()) return name == "ROWS" ? "rows" : name;
    return name == "class" || name == "from" ? name + '_' : name;
  }
  std::string flag = is_positional() ? name : "--" + name;
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string spelled(std::string_view message, Spelling spelling) {
  std::string text;
  while (!message.empty()) {
    std::string_view rest = message;
    const std::size_t end = message[0] == '`' ? message.find('`', 1) : std::string_view::npos;
    const std::string option =
        end != std::string_view::npos ? mention(message.substr(1, end - 1), spelling) : "";
    if (!option.empty()) {
      rest.remove_prefix(end + 1);
    } else if (message[0] != '"' || !take_quoted(rest)) {
      rest.remove_prefix(1);
    }
    text += option.empty() ? message.substr(0, message.size() - rest.size()) : option;
    message = rest;
  }
  return text;
}

std::string spelled(const Problem& problem, Spelling spelling) {
  return Error({problem.file, spelled(problem.place, spelling), spelled(problem.cause, spelling),
                spelled(problem.remedy, spelling)})
      .what();
}

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find(' ', at), text.size());
    words.push_back(text.substr(at, end - at));
  }
  return words;
}

}  // namespace bbxp::front
