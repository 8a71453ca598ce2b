#include "rules/sha256.hpp"

#include <sha2.h>

#include <array>
#include <cstdint>

namespace bbxp {

std::string sha256(std::string_view bytes) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  return SHA256Data(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(),
                    digits.data());
}

}  // namespace bbxp
