// Imitates PixelRoot32's row of icons. As in the engine, Renderer.h does not declare it.
#pragma once
#include <graphics/Renderer.h>

namespace pixelroot32::graphics::ui {

// Draws each state as it is set.
struct UISpriteRow {
  int states = 0, unitsPerIcon = 1;

  void setStateSprite(int state, const Sprite& s, Color tint) {
    if (state == states++) Renderer().drawSprite(s, 0, 0, tint);
  }

  template <class S>
  void setStateSprite(int state, const S& s, uint8_t slot) {
    if (state == states++) Renderer().drawSprite(s, 0, 0, slot, false);
  }

  void setUnitsPerIcon(uint8_t units) { unitsPerIcon = units; }
};

}  // namespace pixelroot32::graphics::ui
