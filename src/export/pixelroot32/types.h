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
