// Imitates PixelRoot32: its types, field for field, and a renderer that prints pixels.
// It reads sprites as the engine does, so that the sanitizers see what the engine would do.
#pragma once
#include <cstdint>
#include <cstdio>

namespace pixelroot32::graphics {

enum class Color : uint8_t { Black = 0, White = 1, Transparent = 255 };

struct Sprite {
  const uint16_t* data;
  uint8_t width, height;
};

struct Sprite2bpp {
  const uint8_t* data;
  const Color* palette;
  uint8_t width, height, paletteSize;
};

struct Sprite4bpp {
  const uint8_t* data;
  const Color* palette;
  uint8_t width, height, paletteSize;
};

// In place of the engine's own palette. No test's art has these colours.
inline constexpr uint16_t builtIn[16] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
// A 1 bpp sprite is drawn with this palette, which setting slot 0 does not change.
inline const uint16_t* current = builtIn;
inline const uint16_t* slots[8];

inline void setCustomPalette(const uint16_t* table) { current = slots[0] = table; }

inline void setSpriteCustomPaletteSlot(uint8_t slot, const uint16_t* table) { slots[slot] = table; }

// Prints a line of JSON for each sprite: its depth, and rows of RGB565 values, with -1 for a clear pixel.
class Renderer {
 public:
  void drawSprite(const Sprite& s, int, int, Color tint) {
    print(1, s, [&](int x, int y) { return s.data[y] >> (s.width - 1 - x) & 1 ? current[int(tint)] : -1; });
  }

  void drawSprite(const Sprite2bpp& s, int, int, uint8_t slot, bool) {
    print(2, s, [&](int x, int y) {
      auto words = reinterpret_cast<const uint16_t*>(s.data + y * ((s.width + 3) / 4));
      return color(s, slot, words[x / 8] >> 2 * (x % 8) & 3);
    });
  }

  void drawSprite(const Sprite4bpp& s, int, int, uint8_t slot, bool) {
    print(4, s, [&](int x, int y) { return color(s, slot, s.data[y * ((s.width + 1) / 2) + x / 2] >> 4 * (x % 2) & 15); });
  }

 private:
  template <class S>
  static int color(const S& s, uint8_t slot, int value) {
    if (value >= s.paletteSize) return -2;
    return value ? slots[slot][int(s.palette[value])] : -1;
  }

  template <class S, class Pixel>
  static void print(int bpp, const S& s, Pixel pixel) {
    std::printf("{\"bpp\": %d, \"rows\": [", bpp);
    for (int y = 0; y < s.height; y++) {
      for (int x = 0; x < s.width; x++) std::printf("%s%d", x ? "," : y ? "],[" : "[", pixel(x, y));
    }
    std::puts("]]}");
  }
};

}  // namespace pixelroot32::graphics
