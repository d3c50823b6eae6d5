// Written by bakesheet. Change the art or the spec, not this file.
// Build the engine with PIXELROOT32_ENABLE_2BPP_SPRITES, or some sprites draw nothing.
// Build the engine with PIXELROOT32_ENABLE_4BPP_SPRITES, or some sprites draw nothing.
#pragma once

#include <stdint.h>
#include <type_traits>

#include <graphics/Renderer.h>

namespace art {

namespace gfx = ::pixelroot32::graphics;

struct Pivot {
  int16_t x, y;  // pixels from the top left
};

template <class S>
struct Step {
  const S* sprite;
  uint32_t ms;
};

template <class S>
struct Animation {
  const Step<S>* steps;
  uint32_t count;
  uint64_t totalMs;
  bool loop;

  // What to draw `ms` after the start.
  constexpr const S& at(uint64_t ms) const {
    if (loop) ms %= totalMs;
    uint32_t step = 0;
    while (step + 1 < count && ms >= steps[step].ms) ms -= steps[step++].ms;
    return *steps[step].sprite;
  }
};

// An icon's states, from empty at 0 to full at `unitsPerIcon`.
template <class S>
struct Row {
  const S* states[5];
  uint8_t unitsPerIcon;
  gfx::Color tint;  // used at 1 bpp

  template <class UISpriteRow>
  void applyTo(UISpriteRow& row, [[maybe_unused]] uint8_t paletteSlot = 0) const {
    for (int state = 0; state <= unitsPerIcon; ++state) {
      if constexpr (std::is_same_v<S, gfx::Sprite>) {
        row.setStateSprite(state, *states[state], tint);
      } else {
        row.setStateSprite(state, *states[state], paletteSlot);
      }
    }
    row.setUnitsPerIcon(unitsPerIcon);
  }
};

// RGB565, as drawn.
inline constexpr uint16_t kPalette[16] = {0x0000, 0x39C7, 0x6B4D, 0x9CD3, 0xF6B5, 0x1083, 0x2B77, 0x967D, 0x5928, 0xD9C9, 0xEDE8, 0xAD10, 0x7B4B};

namespace palettes {
inline constexpr uint16_t kRed[16] = {0x0000, 0x68E2, 0xBA05, 0xEC4B, 0xF6B5, 0x1083, 0x2B77, 0x967D, 0x5928, 0xD9C9, 0xEDE8, 0xAD10, 0x7B4B};
}  // namespace palettes

namespace data {
inline constexpr uint8_t kScout0[] = {
  0x10, 0x22, 0x02, 0x00,
  0x21, 0x32, 0x33, 0x00,
  0x20, 0x44, 0x45, 0x00,
  0x00, 0x44, 0x44, 0x00,
  0x10, 0x22, 0x23, 0x00,
  0x40, 0x22, 0x42, 0x00,
  0x00, 0x01, 0x01, 0x00,
  0x00, 0x05, 0x55, 0x00,
};
inline constexpr gfx::Color colors0[] = {gfx::Color::Transparent, gfx::Color(1), gfx::Color(2), gfx::Color(3), gfx::Color(4), gfx::Color(5), gfx::Color(6), gfx::Color(7), gfx::Color(8), gfx::Color(9), gfx::Color(10), gfx::Color(11), gfx::Color(12)};
inline constexpr uint8_t kScout1[] = {
  0x00, 0x00, 0x00, 0x00,
  0x10, 0x22, 0x02, 0x00,
  0x21, 0x32, 0x33, 0x00,
  0x20, 0x44, 0x45, 0x00,
  0x00, 0x44, 0x44, 0x00,
  0x14, 0x22, 0x23, 0x04,
  0x10, 0x01, 0x11, 0x00,
  0x50, 0x00, 0x50, 0x05,
};
alignas(2) inline constexpr uint8_t kWater0[] = {
  0x55, 0x55,
  0x69, 0x55,
  0x96, 0x55,
  0x55, 0x55,
  0x55, 0x55,
  0x55, 0x69,
  0x55, 0x56,
  0x55, 0x55,
};
inline constexpr gfx::Color colors1[] = {gfx::Color::Transparent, gfx::Color(6), gfx::Color(7)};
alignas(2) inline constexpr uint8_t kWater1[] = {
  0x55, 0x55,
  0xA5, 0x55,
  0x59, 0x56,
  0x55, 0x55,
  0x55, 0x55,
  0x55, 0xA5,
  0x55, 0x59,
  0x55, 0x55,
};
alignas(2) inline constexpr uint8_t kHeartEmpty[] = {
  0x14, 0x05,
  0x69, 0x1A,
  0xA9, 0x1A,
  0xA9, 0x1A,
  0xA4, 0x06,
  0x90, 0x01,
  0x40, 0x00,
  0x00, 0x00,
};
inline constexpr gfx::Color colors2[] = {gfx::Color::Transparent, gfx::Color(5), gfx::Color(8), gfx::Color(9)};
alignas(2) inline constexpr uint8_t kHeartHalf[] = {
  0x14, 0x05,
  0x7D, 0x1A,
  0xFD, 0x1A,
  0xFD, 0x1A,
  0xF4, 0x06,
  0xD0, 0x01,
  0x40, 0x00,
  0x00, 0x00,
};
alignas(2) inline constexpr uint8_t kHeartFull[] = {
  0x14, 0x05,
  0x7D, 0x1F,
  0xFD, 0x1F,
  0xFD, 0x1F,
  0xF4, 0x07,
  0xD0, 0x01,
  0x40, 0x00,
  0x00, 0x00,
};
inline constexpr uint16_t kKey[] = {
  0x0000,
  0x0000,
  0x00E0,
  0x00BF,
  0x00E5,
  0x0004,
  0x0000,
  0x0000,
};
alignas(2) inline constexpr uint8_t kWall0[] = {
  0x54, 0x15,
  0xA9, 0x6A,
  0xF9, 0x7F,
  0xF9, 0x7F,
  0xF9, 0x7B,
  0xF9, 0x7F,
  0xF9, 0x7F,
  0x54, 0x15,
};
inline constexpr gfx::Color colors3[] = {gfx::Color::Transparent, gfx::Color(5), gfx::Color(11), gfx::Color(12)};
alignas(2) inline constexpr uint8_t kWall1[] = {
  0xF9, 0x7F,
  0xF9, 0x7F,
  0xF9, 0x7F,
  0xF9, 0x7F,
  0xF9, 0x7B,
  0xF9, 0x7F,
  0xF9, 0x7F,
  0x54, 0x15,
};
alignas(2) inline constexpr uint8_t kWall2[] = {
  0x54, 0x55,
  0xA9, 0xAA,
  0xF9, 0xFF,
  0xF9, 0xFF,
  0xF9, 0xFB,
  0xF9, 0xFF,
  0xF9, 0xFF,
  0x54, 0x55,
};
alignas(2) inline constexpr uint8_t kWall3[] = {
  0xF9, 0xFF,
  0xF9, 0xFF,
  0xF9, 0xFF,
  0xF9, 0xFF,
  0xF9, 0xFB,
  0xF9, 0xFF,
  0xF9, 0xFF,
  0x54, 0x55,
};
alignas(2) inline constexpr uint8_t kWall4[] = {
  0x54, 0x15,
  0xA9, 0x6A,
  0xF9, 0x7F,
  0xF9, 0x7F,
  0xF9, 0x7B,
  0xF9, 0x7F,
  0xF9, 0x7F,
  0xF9, 0x7F,
};
alignas(2) inline constexpr uint8_t kWall5[] = {
  0xF9, 0x7F,
  0xF9, 0x7F,
  0xF9, 0x7F,
  0xF9, 0x7F,
  0xF9, 0x7B,
  0xF9, 0x7F,
  0xF9, 0x7F,
  0xF9, 0x7F,
};
alignas(2) inline constexpr uint8_t kWall6[] = {
  0x54, 0x55,
  0xA9, 0xAA,
  0xF9, 0xFF,
  0xF9, 0xFF,
  0xF9, 0xFB,
  0xF9, 0xFF,
  0xF9, 0xFF,
  0xF9, 0xFF,
};
alignas(2) inline constexpr uint8_t kWall7[] = {
  0xF9, 0xFF,
  0xF9, 0xFF,
  0xF9, 0xFF,
  0xF9, 0xFF,
  0xF9, 0xFB,
  0xF9, 0xFF,
  0xF9, 0xFF,
  0xF9, 0xFF,
};
alignas(2) inline constexpr uint8_t kWall8[] = {
  0x55, 0x15,
  0xAA, 0x6A,
  0xFF, 0x7F,
  0xFF, 0x7F,
  0xFF, 0x7B,
  0xFF, 0x7F,
  0xFF, 0x7F,
  0x55, 0x15,
};
alignas(2) inline constexpr uint8_t kWall9[] = {
  0xFF, 0x7F,
  0xFF, 0x7F,
  0xFF, 0x7F,
  0xFF, 0x7F,
  0xFF, 0x7B,
  0xFF, 0x7F,
  0xFF, 0x7F,
  0x55, 0x15,
};
alignas(2) inline constexpr uint8_t kWall10[] = {
  0x55, 0x55,
  0xAA, 0xAA,
  0xFF, 0xFF,
  0xFF, 0xFF,
  0xFF, 0xFB,
  0xFF, 0xFF,
  0xFF, 0xFF,
  0x55, 0x55,
};
alignas(2) inline constexpr uint8_t kWall11[] = {
  0xFF, 0xFF,
  0xFF, 0xFF,
  0xFF, 0xFF,
  0xFF, 0xFF,
  0xFF, 0xFB,
  0xFF, 0xFF,
  0xFF, 0xFF,
  0x55, 0x55,
};
alignas(2) inline constexpr uint8_t kWall12[] = {
  0x55, 0x15,
  0xAA, 0x6A,
  0xFF, 0x7F,
  0xFF, 0x7F,
  0xFF, 0x7B,
  0xFF, 0x7F,
  0xFF, 0x7F,
  0xFF, 0x7F,
};
alignas(2) inline constexpr uint8_t kWall13[] = {
  0xFF, 0x7F,
  0xFF, 0x7F,
  0xFF, 0x7F,
  0xFF, 0x7F,
  0xFF, 0x7B,
  0xFF, 0x7F,
  0xFF, 0x7F,
  0xFF, 0x7F,
};
alignas(2) inline constexpr uint8_t kWall14[] = {
  0x55, 0x55,
  0xAA, 0xAA,
  0xFF, 0xFF,
  0xFF, 0xFF,
  0xFF, 0xFB,
  0xFF, 0xFF,
  0xFF, 0xFF,
  0xFF, 0xFF,
};
alignas(2) inline constexpr uint8_t kWall15[] = {
  0xFF, 0xFF,
  0xFF, 0xFF,
  0xFF, 0xFF,
  0xFF, 0xFF,
  0xFF, 0xFB,
  0xFF, 0xFF,
  0xFF, 0xFF,
  0xFF, 0xFF,
};
}  // namespace data

namespace frames {
inline constexpr gfx::Sprite4bpp kScout0 = {data::kScout0, data::colors0, 8, 8, 13};
inline constexpr gfx::Sprite4bpp kScout1 = {data::kScout1, data::colors0, 8, 8, 13};
inline constexpr gfx::Sprite2bpp kWater0 = {data::kWater0, data::colors1, 8, 8, 3};
inline constexpr gfx::Sprite2bpp kWater1 = {data::kWater1, data::colors1, 8, 8, 3};
inline constexpr gfx::Sprite2bpp kHeartEmpty = {data::kHeartEmpty, data::colors2, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kHeartHalf = {data::kHeartHalf, data::colors2, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kHeartFull = {data::kHeartFull, data::colors2, 8, 8, 4};
inline constexpr gfx::Sprite kKey = {data::kKey, 8, 8};
inline constexpr gfx::Sprite2bpp kWall0 = {data::kWall0, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall1 = {data::kWall1, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall2 = {data::kWall2, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall3 = {data::kWall3, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall4 = {data::kWall4, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall5 = {data::kWall5, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall6 = {data::kWall6, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall7 = {data::kWall7, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall8 = {data::kWall8, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall9 = {data::kWall9, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall10 = {data::kWall10, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall11 = {data::kWall11, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall12 = {data::kWall12, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall13 = {data::kWall13, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall14 = {data::kWall14, data::colors3, 8, 8, 4};
inline constexpr gfx::Sprite2bpp kWall15 = {data::kWall15, data::colors3, 8, 8, 4};
}  // namespace frames

namespace tints {
inline constexpr gfx::Color kKey = gfx::Color(10);
}  // namespace tints

namespace pivots {
inline constexpr Pivot kScout0 = {4, 8};
inline constexpr Pivot kScout1 = {4, 8};
}  // namespace pivots

namespace steps {
inline constexpr Step<gfx::Sprite4bpp> kWalk[] = {{&frames::kScout0, 167}, {&frames::kScout1, 167}};
inline constexpr Step<gfx::Sprite2bpp> kWater[] = {{&frames::kWater0, 400}, {&frames::kWater1, 200}};
}  // namespace steps

namespace anims {
inline constexpr Animation<gfx::Sprite4bpp> kWalk = {steps::kWalk, 2, 334, true};
inline constexpr Animation<gfx::Sprite2bpp> kWater = {steps::kWater, 2, 600, true};
}  // namespace anims

namespace autotiles {
inline constexpr const gfx::Sprite2bpp* kWall[] = {&frames::kWall0, &frames::kWall1, &frames::kWall2, &frames::kWall3, &frames::kWall4, &frames::kWall5, &frames::kWall6, &frames::kWall7, &frames::kWall8, &frames::kWall9, &frames::kWall10, &frames::kWall11, &frames::kWall12, &frames::kWall13, &frames::kWall14, &frames::kWall15};
}  // namespace autotiles

namespace rows {
inline constexpr Row<gfx::Sprite2bpp> kHearts = {{&frames::kHeartEmpty, &frames::kHeartHalf, &frames::kHeartFull}, 2, gfx::Color(5)};
}  // namespace rows

}  // namespace art
