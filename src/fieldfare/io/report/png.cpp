#include "fieldfare/io/report/png.hpp"

#include <zlib.h>

#include <cstdint>

#include "fieldfare/base/error.hpp"

namespace fieldfare::io::report {
namespace {

using namespace std::string_literals;

const Bytef* zlib_bytes(std::string_view text) { return reinterpret_cast<const Bytef*>(text.data()); }

std::string big_endian(std::size_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
          static_cast<char>(number)};
}

std::string chunk(const char* type, std::string_view data) {
  const std::string body = std::string(type).append(data);
  return big_endian(data.size()) + body + big_endian(crc32_z(0, zlib_bytes(body), body.size()));
}

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  const int status =
      compress2(reinterpret_cast<Bytef*>(packed.data()), &size, zlib_bytes(bytes), bytes.size(), Z_BEST_SPEED);
  FF_ASSERT(status == Z_OK);
  packed.resize(size);
  return packed;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = bits << 8 | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i) text += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63U] : '=';
  }
  return text;
}

}  // namespace

std::string png_address(int width, std::string_view pixels, std::string_view palette) {
  std::string rows;  // Each starts with its filter, which is none.
  for (std::size_t first = 0; first < pixels.size(); first += width)
    rows.append(1, '\0').append(pixels.substr(first, width));
  const std::string header =
      big_endian(width) + big_endian(pixels.size() / width) + "\x08\x03\0\0\0"s;  // 8 bits, by palette.
  return "data:image/png;base64," + base64("\x89PNG\r\n\x1a\n" + chunk("IHDR", header) + chunk("PLTE", palette) +
                                           chunk("tRNS", "\0"s) + chunk("IDAT", deflated(rows)) + chunk("IEND", ""));
}

}  // namespace fieldfare::io::report
